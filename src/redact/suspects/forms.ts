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
  /** With the symbols that a password policy asks for: `Harbour#57`. */
  | 'ornate'
  /** What people make of a word: `Harbour2024`, `h4rb0ur`. Or a few random characters. */
  | 'chosen'
  /** Any other letters with digits or marks: `ava1`, but also `width2`. */
  | 'numbered'
  /** Several words joined, as in a passphrase or a package's name. */
  | 'phrase';

/** Whether a person may have chosen it. */
export function isPasswordForm(form: Form): boolean {
  return form !== 'random' && form !== 'hex' && form !== 'id';
}

const UUID = new RegExp(`^(?:[a-z]{1,12}[_-])?${UUID_PATTERN}$`, 'i');
const HEX = /^(?:0x)?([\da-f]{7,})$/i;
const ALPHABET = /abcdef.*ghi|012345678|123456789|qwerty.{8}/i;

/** A version, a size, a date, a format string, a variable or an arithmetic expression. */
const CODE =
  /^[$%@#&*.]|@[v^~]?\d+\.[\dx]|^[a-z/-]+@v?\d\d?$|@[\w-]+\.[a-z]{2}|%[\dA-F]{2}|%[\d.]*[sdf]\b|&&|\*\*|[?!]\.|\.\*|\/|\.[a-z]{1,5}\b(?![#!@]\d)/;
const TECHNICAL =
  /(?:sha|md|utf|base|int|float|aes|rsa|ipv|tls|http|oauth|pbkdf|argon|pkcs|python|arm|amd|iso|rfc|\b(?:[hre]s|ed|x))[_-]?(?:[1-8]|1[26]|32|64|86|128|256|384|512|822|3339|8601|25519)(?!\d)|^\d+-?[a-z]{1,7}$|^\d{4}-\d\d|^v?\d+\.\d|^(?:\d+[dhms]){2,}$/i;

/** A class of characters in a regular expression. */
const RANGE = /a-[zf]|A-[ZF]|0-9/;
const CHANGE = /[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])|[A-Z](?=[A-Z][a-z])/g;
const WORDS_AND_NUMBER =
  /^[A-Za-zÀ-ɏ]{4,}(?:[_.-][A-Za-z]{3,}){0,2}[_.]?\d{2,6}[A-Za-z]{0,2}$|^(?:[A-Z][a-z]{2,}\d{0,2}-){2,}[A-Za-z]*\d{0,4}$/;
const WORD_AND_DIGIT = /^[A-Za-z][a-z]{6,}\d$|^\d{2,4}[A-Za-z][a-z]{5,}$/;
/** Digits in the place of letters. */
const LEET = /^(?=\w*[A-Za-z][013457][a-z]\w*[013457])\w+$|^[A-Za-z]{1,8}[03][a-z]{2,}[A-Za-z]*$/;
const WORD = /[A-Z][a-z]{2,}|(?<![A-Za-z\d])(?:[a-z]{3,}|[A-Z]{4,}(?![a-z\d]))/g;
const UNSAYABLE = /[^aeiouy]{5}|q(?!u)|[jvwx][^aeiouyrsthnlp]|[jv]$|[^aeiounrlbs][jxz]/i;
/** A password's hash, which can be cracked: `$2y$10$…`. */
const CRYPT = /^\$[a-z\d]{1,8}\$[\w$./+]{24,}$/;

function hexForm(digits: string): Form | undefined {
  if (digits.length < 12 || !/\d/.test(digits) || !/[a-f]/i.test(digits)) return undefined;
  if (new Set(digits).size < 7) return undefined;
  return digits.length < 24 || digits.length === 40 ? 'id' : 'hex';
}

function isOrnate(value: string): boolean {
  if (value.length < 8 || CODE.test(value) || !/[A-Za-z].*[A-Za-z].*[A-Za-z]/.test(value))
    return false;
  if (RANGE.test(value) || /^!|^[\da-f]{7,}\W/.test(value)) return false;
  // `*`, `^` and `?` are operators too, so they count only after a capitalised word.
  if (!/[!@#$%&]/.test(value))
    return /^[A-Z][a-z]{2}[A-Za-z]*\d*[*^?]\w*$/.test(value) && /\d/.test(value);
  // Without a digit, only a symbol in the place of a letter sets it apart from an exclamation.
  return /\d/.test(value) || /^[A-Z][A-Za-z]*[a-z][@$]+[a-z]{2}[A-Za-z]*[!#*]?$/.test(value);
}

const changesIn = (value: string) => value.match(CHANGE)?.length ?? 0;

/** The share of a value that reads as words, also where they are joined in camel case. */
function wordShare(value: string): number {
  const words = value.match(WORD)?.filter((word) => /[aeiou]/i.test(word) && !UNSAYABLE.test(word));
  return (words?.join('').length ?? 0) / value.length;
}

/** What a password manager makes: every kind of character, brackets too, and next to no words. */
export function isJumble(value: string): boolean {
  if (value.length < 10 || value.length > 100) return false;
  // Code has brackets and operators too, but seldom with digits among its letters.
  const isMarked =
    /[!@#$%^&*?]/.test(value) || (/[(){}[\]<>|;,]/.test(value) && /\d[A-Za-z].*\d/.test(value));
  if (!isMarked || !/[A-Z]/.test(value) || !/[a-z]/.test(value) || RANGE.test(value)) return false;
  const symbols = value.replace(/[A-Za-z\d]/g, '');
  if (wordShare(value) > 0.45 || symbols.length > value.length / 2) return false;
  // Code repeats its punctuation, and so does an escaped URL.
  if (new Set(symbols).size < Math.min(symbols.length * 0.6, 8)) return false;
  if (/%[\dA-F]{2}.*%[\dA-F]{2}|\$[{(][A-Za-z_]{3}|\w{3}\.[a-z]{3}/.test(value)) return false;
  return changesIn(value) >= Math.max(2, value.length / 10);
}

/** Too short for `isGenerated`, or with too few digits, yet it keeps changing case. */
function isShortRandom(value: string): boolean {
  if (!/^[A-Za-z\d]{8,32}$/.test(value) || wordShare(value) > 0.6) return false;
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)?.length ?? 0;
  return runs >= (/\d/.test(value) ? 4 : 5) && value.length < runs * 3.4;
}

function isChosen(value: string): boolean {
  if (value.length < 8 || value.length > 32 || !/\d/.test(value)) return false;
  return WORDS_AND_NUMBER.test(value) || WORD_AND_DIGIT.test(value) || LEET.test(value);
}

/** Groups of one length, as in a licence key or a recovery code. */
function isGrouped(value: string): boolean {
  if (!/^[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){2,}$|^[a-z\d]{4,6}(?:-[a-z\d]{4,6}){2,}$/.test(value))
    return false;
  const groups = value.split('-');
  const mixed = groups.filter((group) => /\d[a-z]|[a-z]\d+[a-z]/i.test(group));
  return (
    new Set(groups.map(({ length }) => length)).size === 1 &&
    mixed.length >= (groups.length > 3 ? 1 : 2)
  );
}

/** Letters that seldom stand together in words. Generated text of one case is full of them. */
function isGibberish(value: string): boolean {
  if (!/^(?:[a-z\d]{16,}|[A-Z\d]{16,})$/.test(value)) return false;
  const letters = value.replace(/\d/g, '');
  const common = letters.match(/[aeinorstl]/gi)?.length ?? 0;
  return new Set(letters).size >= 10 && common < letters.length * 0.5;
}

export function formOf(value: string): Form | undefined {
  if (value.length < 6 || (value.length >= 16 && ALPHABET.test(value))) return undefined;
  const form = unscreenedForm(value);
  // `My` and `test` mark a stand-in for a key, but people do put them in passwords.
  return form && !isPlaceholder(value.replace(/^(?:my|test)(?![_-])/i, '')) ? form : undefined;
}

function unscreenedForm(value: string): Form | undefined {
  if (UUID.test(value)) return 'id';
  const hex = HEX.exec(value)?.[1];
  if (hex) return hexForm(hex);
  if (CRYPT.test(value) || isGrouped(value) || isGibberish(value)) return 'random';
  if (/^[\w+/=~.-]+$/.test(value) && isRandom(value)) return 'random';
  if (value.length > 64) return undefined;
  if (isOrnate(value)) return 'ornate';
  if (/^[A-Z][\w+]*[a-z][A-Z\d!#*+]\w*[!#*]|^[A-Z][a-z]+[!#*][A-Za-z]+$/.test(value))
    return 'numbered';
  if (CODE.test(value) || TECHNICAL.test(value)) return undefined;
  if (isChosen(value) || isShortRandom(value)) return 'chosen';
  if (/\d/.test(value))
    return /[A-Za-zÀ-ɏ].*[A-Za-z].*[A-Za-z]/.test(value) ? 'numbered' : undefined;
  return /^[A-Za-z][a-z]{2,}(?:[_.-][A-Za-z][a-z]{2,}){2,}$/.test(value) ? 'phrase' : undefined;
}

/** A name such as `run-2026-v2b` changes between letters and digits too, but only in short parts. */
function isRandom(value: string): boolean {
  if (!isGenerated(value) || /\.\./.test(value)) return false;
  // A name in code is nearly all words, whatever numbers it has.
  if (wordShare(value) > 0.62) return false;
  const parts = value.split(/[_./-]/);
  return parts.some((part) => part.length >= 10 && isGenerated(part.padEnd(12, '0')));
}
