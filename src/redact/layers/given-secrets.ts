// The values that the user named: those of their env files, and those redacted in a review.
import type { RedactionOptions } from '../../config/schema.ts';
import { cleanText } from '../../util/text.ts';
import { ExactValues } from '../exact-values.ts';
import { hideHomeFolders } from '../home.ts';
import { isGenerated } from '../values.ts';

type Secrets = NonNullable<RedactionOptions['secrets']>;

/** Without its home folder, a value may be as little as `~`. */
const MIN_HOMELESS_LENGTH = 8;

const inJson = (text: string) => JSON.stringify(text).slice(1, -1);

/** How a value reads in JSON and in a URL, and once line numbers have come between its lines. */
function spellingsOf(given: string): string[] {
  const value = cleanText(given);
  const homeless = hideHomeFolders(value);
  return [
    value,
    inJson(value),
    inJson(inJson(value)),
    value.replaceAll('/', '\\/'),
    encodeURIComponent(value),
    ...(homeless.length >= MIN_HOMELESS_LENGTH ? [homeless] : []),
    ...value.split(/\r?\n/).filter(isGenerated),
  ];
}

/** A run makes many scanners from one list. */
const indexes = new WeakMap<Secrets, ExactValues>();

export function indexOfSecrets(secrets: Secrets): ExactValues {
  const cached = indexes.get(secrets);
  if (cached) return cached;
  const index = new ExactValues();
  for (const { value, kind } of secrets)
    for (const spelling of spellingsOf(value)) index.add(spelling, kind);
  indexes.set(secrets, index);
  return index;
}
