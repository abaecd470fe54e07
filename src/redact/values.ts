// Tells a secret from the words, names and stand-ins that are written where a secret would go.

const TEMPLATE =
  /^(?:<.*>|\[.*\]|\{.*\}|%\w+%|%\(?\w*\)?s|\$[A-Z_\d]+|\$[a-z_][A-Za-z_:.]*|\$\d)$|\$[{(]|\{\{|#\{|\{[A-Za-z_.]+\}|<[A-Za-z_ -]+>/;
const BLANKED = /\*{3}|x{5}|X{5}|\.{3}$|…|•|\[redacted:/;
const STAND_IN_WORD =
  /(?:^|[^A-Za-z\d])(?:your|my|example|sample|dummy|fake|mock|test|placeholder|redacted|change_?me|replace|here|todo)(?![A-Za-z])/i;

/** Words, as in a name or a path: `maxRetries`, `auth/v2/token`, `SHA256_DIGEST`. */
const WORD = /[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])/g;

/** A stretch of one case, or of digits. In generated text they average two characters. */
const CHARACTER_RUN = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;

const SAMPLE_LENGTH = 256;

/** Whether a value was generated rather than written: little of it reads as words. */
export function looksRandom(value: string, maxWordShare = 0.6): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  const characters = sample.replace(/[^A-Za-z\d]/g, '');
  if (new Set(characters).size < 6) return false;
  if (/[\da-f]{16}/i.test(characters) && /\d/.test(characters)) return true;
  if (/[a-z\d]{20}|[A-Z\d]{20}/.test(sample) && /\d[A-Za-z]+\d/.test(sample)) return true;
  if (characters.length < (sample.match(CHARACTER_RUN)?.length ?? 0) * 3) return true;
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
  return STAND_IN_WORD.test(sample) && !sample.split(/[_ .-]/).some(isRandomPart);
}

function isRandomPart(part: string): boolean {
  return part.length >= 10 && looksRandom(part);
}

const CHANGE = /[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g;
const WORD_IN_NAME = /[A-Z][a-z]{2,}|(?<![A-Za-z\d])(?:[a-z]{3,}|[A-Z]{3,})(?![a-z\d])/g;
/** A number in code, a short hash, a date, a file's name, or nothing but short parts. */
const WRITTEN =
  /[\s\\]|^0x\w{1,20}$|^[\da-f]{1,19}$|^\d{4}-\d\d-\d\d|\.[a-z]{1,5}$|^[^_.]{0,8}(?:[_.][^_.]{0,8})+$/;

/** Choices, as in `1h/24h/7d`. Base64 has slashes too, but mixes its cases. */
const CHOICES = /^[a-z\d]{1,8}(?:\/[a-z\d]{1,8})+$|^[A-Z\d]{1,8}(?:\/[A-Z\d]{1,8})+$/;

/** `Ed25519PrivateKey` and its like are what stands beside a secret's name in code. */
const SECRET_WORD = /Key|Token|Secret|Pass|Auth/;

/** A long random value may seldom change case by chance, but its rare letters give it away. */
function isUnlikeWords(sample: string, changes: number): boolean {
  const countOf = (letters: RegExp) => sample.match(letters)?.length ?? 0;
  const odds = 2 * countOf(/[jqxz]/gi) + countOf(/[kvwy]/gi) - countOf(/[aeinorst]/gi);
  return /^[A-Za-z\d]{20}/.test(sample) && !SECRET_WORD.test(sample) && odds + 2 * changes > 4;
}

/**
 * Stricter than `looksRandom`, for a value that little else gives away. It keeps changing between
 * capitals, small letters and digits, more than its words and their separators account for.
 */
export function isGenerated(value: string): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  if (sample.length < (/\d/.test(sample) ? 12 : 20)) return false;
  if (WRITTEN.test(sample) || CHOICES.test(sample)) return false;
  const changes = sample.match(CHANGE)?.length ?? 0;
  const letters = (sample.match(WORD_IN_NAME) ?? []).filter(isPronounceable).join('').length;
  const separators = sample.match(/[_.-]/g)?.length ?? 0;
  const weight = SECRET_WORD.test(sample) ? 0.8 : 0.3;
  const lead = changes - letters * weight - separators / 2;
  return (changes >= 3 && lead > sample.length * 0.02) || isUnlikeWords(sample, changes);
}

/** Whether a value could be a machine's token, and not a word. */
export function looksLikeToken(value: string): boolean {
  return hasLettersAndDigits(value) || (value.length >= 16 && looksRandom(value));
}

export function hasLettersAndDigits(value: string): boolean {
  return /\d/.test(value) && /[A-Za-z]/.test(value);
}
