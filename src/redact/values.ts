// Tells a secret from the words, names and stand-ins that are written where a secret would go.

const TEMPLATE =
  /^(?:<.*>|\[.*\]|\{.*\}|%\w+%|%\(?\w*\)?s|\$[A-Z_\d]+|\$[a-z_][A-Za-z_:.]*|\$\d)$|\$[{(]|\{\{|#\{|\{[A-Za-z_.]+\}|<[A-Za-z_ -]+>/;
const BLANKED = /\*{3}|x{5}|X{5}|\.{3}$|…|•|\[redacted:/;
const STAND_IN_WORD =
  /(?:^|[^A-Za-z\d])(?:your|my|example|sample|dummy|fake|mock|test|placeholder|redacted|change_?me|replace|here|todo)(?![A-Za-z])/i;

/** Words, as in a name or a path: `maxRetries`, `auth/v2/token`, `SHA256_DIGEST`. */
const WORD = /[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])/g;

/** A stretch of one case, or of digits. In generated text they average two characters. */
const SYLLABLE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;

const SAMPLE_LENGTH = 256;

/** Whether a value was generated rather than written: little of it reads as words. */
export function looksRandom(value: string, maxWordShare = 0.6): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  const characters = sample.replace(/[^A-Za-z\d]/g, '');
  if (new Set(characters).size < 6) return false;
  if (/[\da-f]{16}/i.test(characters) && /\d/.test(characters)) return true;
  if (/[a-z\d]{20}|[A-Z\d]{20}/.test(sample) && /\d[A-Za-z]+\d/.test(sample)) return true;
  if (characters.length < (sample.match(SYLLABLE)?.length ?? 0) * 3) return true;
  const words = (sample.match(WORD) ?? []).filter(isPronounceable);
  return words.join('').length < characters.length * maxWordShare;
}

function isPronounceable(word: string): boolean {
  return /[aeiouy]/i.test(word) && !/[^aeiouy]{5}/i.test(word);
}

export function isPlaceholder(value: string): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  if (TEMPLATE.test(sample) || BLANKED.test(sample) || sample.includes('EXAMPLE')) return true;
  if (/^(.)\1*$/.test(sample)) return true;
  return STAND_IN_WORD.test(sample) && !sample.split(/[_ .-]/).some(isGenerated);
}

function isGenerated(part: string): boolean {
  return part.length >= 10 && looksRandom(part);
}

export function hasLettersAndDigits(value: string): boolean {
  return /\d/.test(value) && /[A-Za-z]/.test(value);
}
