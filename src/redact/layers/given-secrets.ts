// The values that the user named: those of their env files, and those redacted in a review.
import type { RedactionOptions } from '../../config/schema.ts';
import { memoised } from '../../util/collections.ts';
import { cleanText } from '../../util/text.ts';
import { ExactValues } from '../exact-values.ts';
import { hideHomeFolders } from '../home.ts';
import { isGenerated } from '../values.ts';

type Secrets = NonNullable<RedactionOptions['secrets']>;

/** Without its home folder, a value may be as little as `~`. */
const MIN_SHORTENED_LENGTH = 8;

const inJson = (text: string) => JSON.stringify(text).slice(1, -1);

/** How a value reads in JSON and in a URL, and once line numbers have come between its lines. */
function spellingsOf(given: string): string[] {
  const value = cleanText(given);
  const shortened = hideHomeFolders(value);
  return [
    value,
    inJson(value),
    inJson(inJson(value)),
    value.replaceAll('/', '\\/'),
    encodeURIComponent(value),
    ...(shortened.length >= MIN_SHORTENED_LENGTH ? [shortened] : []),
    ...value.split(/\r?\n/).filter(isGenerated),
  ];
}

/** Made once for a list, since a run makes many scanners from it. */
export const indexOfSecrets = memoised((secrets: Secrets) => {
  const index = new ExactValues();
  for (const { value, kind } of secrets)
    for (const spelling of spellingsOf(value)) index.add(spelling, kind);
  return index;
});
