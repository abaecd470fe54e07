// Tokens that a vendor's prefix gives away.
import { distinct } from '../../model/collections.ts';
import { startsWord } from '../boundary.ts';
import { matchAt, type Finding } from '../spans.ts';
import { looksRandom } from '../values.ts';
import { VENDORS, type Vendor } from './vendors.ts';

const PREFIXES = new RegExp(VENDORS.map(({ prefix }) => prefix.source).join('|'), 'g');
const WHICH_PREFIX = new RegExp(VENDORS.map(({ prefix }) => `(${prefix.source})`).join('|'), 'y');

/** Most tokens are one URL-safe word. Some have dotted parts, and two are plain base64. */
const BODY = /(?<=glc_|ops_ey)[\w+/=-]{1,4096}|[\w-]{1,4096}(?:\.[\w-]{16,4096}){0,3}/y;
const CANDIDATE = /[\w.+/=-]{12,1500}/y;
const MIN_BODY_LENGTH = 16;

interface Candidate {
  vendor: Vendor;
  start: number;
  /** Cut from its prefix on, so that whatever touches it on the left cannot hide it. */
  text: string;
}

/** Also true of a token that was cut off, or whose format is newer than secretlint. */
function isGenerated(body: string): boolean {
  const longParts = body.split(/[_.-]/).filter((part) => part.length >= 8);
  return longParts.join('').length >= MIN_BODY_LENGTH && looksRandom(body);
}

async function confirm(candidates: Candidate[]): Promise<Finding[]> {
  if (candidates.length === 0) return [];
  const { measureTokens } = await import('./secretlint.ts');
  const lengths = await measureTokens(distinct(candidates.map(({ text }) => text)));
  return candidates.flatMap(({ vendor: { kind }, start, text }) => {
    const length = lengths.get(text);
    return length === undefined ? [] : { kind, start, end: start + length };
  });
}

export async function findTokens(text: string): Promise<Finding[]> {
  const findings: Finding[] = [];
  const candidates: Candidate[] = [];
  for (const { 0: prefix, index: start } of text.matchAll(PREFIXES)) {
    if (start < (findings.at(-1)?.end ?? 0)) continue;
    const vendor = VENDORS[(matchAt(WHICH_PREFIX, text, start)?.indexOf(prefix, 1) ?? 0) - 1];
    if (!vendor) continue;

    const bodyStart = start + prefix.length;
    const body = matchAt(BODY, text, bodyStart)?.[0] ?? '';
    const isDistinctive = prefix.length > 6 || startsWord(text, start);
    if (isDistinctive && isGenerated(body)) {
      findings.push({ kind: vendor.kind, start, end: bodyStart + body.length });
    }
    const candidate = vendor.rule && matchAt(CANDIDATE, text, start)?.[0];
    if (candidate) candidates.push({ vendor, start, text: candidate });
  }
  return findings.concat(await confirm(candidates));
}
