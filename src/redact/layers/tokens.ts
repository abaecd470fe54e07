// Tokens that a vendor's prefix gives away.
import { distinct } from '../../util/collections.ts';
import { longWords, matchAt, startsWord, type Finding } from '../spans.ts';
import { isPlaceholder, looksRandom } from '../values.ts';
import { VENDORS, type Vendor } from './vendors.ts';

const PREFIXES = new RegExp(VENDORS.map(({ prefix }) => prefix.source).join('|'), 'g');
const WHICH_PREFIX = new RegExp(VENDORS.map(({ prefix }) => `(${prefix.source})`).join('|'), 'y');

/** Most tokens are one URL-safe word. Some have dotted parts, and two are plain base64. */
const BODY = /(?<=glc_|ops_ey)[\w+/=-]{1,4096}|[\w-]{1,4096}(?:\.[\w-]{16,4096}){0,3}/y;
const CANDIDATE = /[\w.+/=-]{19,1500}/y;
const MIN_BODY_LENGTH = 16;
/** The shortest body plus the shortest prefix. No vendor issues a shorter token. */
const MIN_TOKEN_LENGTH = MIN_BODY_LENGTH + 3;
/** After a vendor's prefix, only a name that is nearly all words is spared. */
const MAX_WORD_SHARE = 0.88;

interface Candidate {
  vendor: Vendor;
  start: number;
  /** The text from the prefix onwards, so that whatever precedes a token cannot hide it. */
  text: string;
}

/** Also true of a token that was cut off, or whose format is newer than secretlint. */
function isRandomBody(body: string): boolean {
  const head = body.slice(0, 64);
  if (head.length < MIN_BODY_LENGTH || !/[a-z][A-Z]|[A-Za-z\d]{12}/.test(head)) return false;
  return looksRandom(head, MAX_WORD_SHARE) && !isPlaceholder(head);
}

function prefixesIn(text: string): { prefix: string; start: number }[] {
  const prefixes = [];
  for (const { start, end } of longWords(text, MIN_TOKEN_LENGTH)) {
    const word = text.slice(start, end);
    for (let match = PREFIXES.exec(word); match; match = PREFIXES.exec(word)) {
      prefixes.push({ prefix: match[0], start: start + match.index });
    }
  }
  return prefixes;
}

async function confirm(candidates: Candidate[]): Promise<Finding[]> {
  if (candidates.length === 0) return [];
  const { measureTokens } = await import('./secretlint.ts');
  const lengths = await measureTokens(distinct(candidates.map(({ text }) => text)));
  return candidates.flatMap(({ vendor: { kind }, start, text }) => {
    const length = lengths.get(text);
    if (length === undefined || isPlaceholder(text.slice(0, length))) return [];
    return { kind, start, end: start + length };
  });
}

export async function findTokens(text: string): Promise<Finding[]> {
  const findings: Finding[] = [];
  const candidates: Candidate[] = [];
  for (const { prefix, start } of prefixesIn(text)) {
    const bodyStart = start + prefix.length;
    const isRepeated = text.slice(bodyStart, bodyStart + MIN_BODY_LENGTH).includes(prefix);
    if (isRepeated || start < (findings.at(-1)?.end ?? 0)) continue;
    const vendor = VENDORS[(matchAt(WHICH_PREFIX, text, start)?.indexOf(prefix, 1) ?? 0) - 1];
    if (!vendor) continue;

    const body = matchAt(BODY, text, bodyStart)?.[0] ?? '';
    const isDistinctive = prefix.length > 6 || startsWord(text, start);
    if (isDistinctive && isRandomBody(body)) {
      findings.push({ kind: vendor.kind, start, end: bodyStart + body.length });
    }
    const candidate = vendor.rule && matchAt(CANDIDATE, text, start)?.[0];
    if (candidate) candidates.push({ vendor, start, text: candidate });
  }
  return findings.concat(await confirm(candidates));
}
