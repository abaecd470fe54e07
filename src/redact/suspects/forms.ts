// What a value looks like on its own, before its surroundings are read.
import { UUID_PATTERN } from '../../util/ids.ts';
import { isGenerated, isPlaceholder } from '../values.ts';

export type Form =
  /** Letters and digits in no order. */
  | 'random'
  /** Hex of a length that keys and checksums share. */
  | 'hex'
  /** A uuid, or hex as long as a commit's or shorter than a key's: nearly always an id. */
  | 'id'
  /** Letters, digits and the symbols that a password policy asks for: `Harbour#57`. */
  | 'ornate'
  /** A word and a number: `harbour57`, but also `base64`. */
  | 'numbered'
  /** Several words joined, as in a passphrase or a package's name. */
  | 'phrase';

const UUID = new RegExp(`^(?:[a-z]{1,12}[_-])?${UUID_PATTERN}$`, 'i');
const HEX = /^(?:0x)?([\da-f]{7,})$/i;
const ALPHABET = /abcdef.*ghi|012345678|123456789|qwerty.{8}/i;

/** A version, a size, a date, a format string, a variable or an arithmetic expression. */
const CODE =
  /^[$%@#&*.]|@[v^~]?\d+(?:\.[\dx]|$)|@[\w-]+\.[a-z]{2}|%[\dA-F]{2}|%[\d.]*[sdf]\b|&&|\*\*|[?!]\.|\.\*|\/|\.[a-z]{1,5}\b/;
const TECHNICAL =
  /^(?:[a-z]*(?:sha|md|utf|base|int|float|aes|rsa|[hre]s|ed|x|ipv|tls|ssl|http|oauth|pbkdf|argon|pkcs|python|node|win|arm|amd|iso|rfc)[_-]?(?:[1-8]|1[26]|32|64|86|128|256|384|512|25519|8601))(?![\da-z]{3})|^\d+[a-z]{1,7}$|^\d{4}-\d\d|^v?\d+\.\d/i;

function hexForm(digits: string): Form | undefined {
  if (digits.length < 12 || !/\d/.test(digits) || !/[a-f]/i.test(digits)) return undefined;
  if (new Set(digits).size < 7) return undefined;
  return digits.length < 24 || digits.length === 40 ? 'id' : 'hex';
}

function isOrnate(value: string): boolean {
  if (value.length < 8 || CODE.test(value) || !/[!@#$%&*?^]/.test(value)) return false;
  if (!/[a-zÀ-ɏ]/.test(value) || !/[A-Za-z].*[A-Za-z].*[A-Za-z]/.test(value)) return false;
  // Without a digit, only a symbol in the place of a letter sets it apart from an exclamation.
  return /\d/.test(value) || /^[A-Z].*[a-z][@$][a-z].*[!#*]$/.test(value);
}

/** Groups of one length, as in a licence key or a recovery code. */
function isGrouped(value: string): boolean {
  if (!/^[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){2,}$|^[a-z\d]{4,6}(?:-[a-z\d]{4,6}){2,}$/.test(value))
    return false;
  const groups = value.split('-');
  const mixed = groups.filter((group) => /\d[a-z]|[a-z]\d+[a-z]/i.test(group));
  return new Set(groups.map(({ length }) => length)).size === 1 && mixed.length >= 2;
}

/** Letters that seldom stand together in words. Generated text of one case is full of them. */
function isGibberish(value: string): boolean {
  if (!/^(?:[a-z\d]{16,}|[A-Z\d]{16,})$/.test(value)) return false;
  const letters = value.replace(/\d/g, '');
  const common = letters.match(/[aeinorstl]/gi)?.length ?? 0;
  return new Set(letters).size >= 10 && common < letters.length * 0.45;
}

export function formOf(value: string): Form | undefined {
  if (value.length < 6 || ALPHABET.test(value)) return undefined;
  const form = unscreenedForm(value);
  return form && !isPlaceholder(value.replace(/^my/i, '')) ? form : undefined;
}

function unscreenedForm(value: string): Form | undefined {
  if (UUID.test(value)) return 'id';
  const hex = HEX.exec(value)?.[1];
  if (hex) return hexForm(hex);
  if (isGrouped(value) || isGibberish(value)) return 'random';
  if (/^[\w+/=~.-]+$/.test(value) && isRandom(value)) return 'random';
  if (value.length > 64) return undefined;
  if (isOrnate(value)) return 'ornate';
  if (CODE.test(value) || TECHNICAL.test(value)) return undefined;
  if (/\d/.test(value))
    return /[A-Za-zÀ-ɏ].*[A-Za-z].*[A-Za-z]/.test(value) ? 'numbered' : undefined;
  return /^[A-Za-z][a-z]{2,}(?:-[A-Za-z][a-z]{2,}){2,}$/.test(value) ? 'phrase' : undefined;
}

/** A name such as `run-2026-v2b` changes between letters and digits too, but only in short parts. */
function isRandom(value: string): boolean {
  if (!isGenerated(value)) return false;
  const parts = value.split(/[_./-]/);
  return parts.some((part) => part.length >= 10 && isGenerated(part.padEnd(12, '0')));
}
