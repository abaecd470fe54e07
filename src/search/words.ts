// What a word is, for the index, the search page and the terminal alike. Runs in browsers too.
import type { Span } from '../util/edits.ts';

export interface Word extends Span {
  /** In lower case, without accents. */
  folded: string;
}

/** Scripts that put no space between words, or none before a particle. Each letter is a word. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ーｰ]`;
const WORD = new RegExp(
  String.raw`(?=[\p{L}\p{N}])(?:${UNSPACED}[\p{M}ﾞﾟ\u1160-\u11ff]*|(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}])+)`,
  'gu',
);
const ASCII_WORD = /[a-z0-9]+/gi;
/** Western text often has dashes, quotes, arrows and box drawing, none of which is in a word. */
const NEEDS_UNICODE = /[^\0-\x7f\u2010-\u2027\u2190-\u21ff\u2500-\u25ff]/;

/** Letters that are typed as others, though Unicode does not take them apart. */
const PLAIN: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
};

export function fold(text: string): string {
  if (!NEEDS_UNICODE.test(text)) return text.toLowerCase();
  return (
    text
      .normalize('NFKD')
      .toLowerCase()
      // A kana's voicing mark makes another letter, not an accented one.
      .replace(/(?![\u3099\u309a])\p{M}/gu, '')
      .replace(/[ßæœøłđıς]/g, (letter) => PLAIN[letter] ?? letter)
      .normalize('NFC')
  );
}

export function wordsOf(text: string): Word[] {
  const isPlain = !NEEDS_UNICODE.test(text);
  return Array.from(text.matchAll(isPlain ? ASCII_WORD : WORD), ({ 0: word, index }) => ({
    folded: isPlain ? word.toLowerCase() : fold(word),
    start: index,
    end: index + word.length,
  }));
}

export function foldedWords(text: string): string[] {
  if (!NEEDS_UNICODE.test(text)) return text.toLowerCase().match(ASCII_WORD) ?? [];
  return text.match(WORD)?.map(fold) ?? [];
}

/** Nearly every record holds these, so their part of the index would be large and tell nothing. */
const COMMON = new Set(
  `a about after all also an and any are as at be because been before both but by can could did do
  does each for from had has have he here how i if in into is it its just let ll m me more my no not
  now of on one only or other our out re s she should so some t than that the their them then there
  these they this those to up us ve was we were what when where which while who why will with would
  you your`.split(/\s+/),
);

const SHORTEST_PREFIX = 3;

export function isCommon(word: string): boolean {
  return COMMON.has(word);
}

export function startsCommonWord(start: string): boolean {
  return [...COMMON].some((word) => word.startsWith(start));
}

/** Whether a typed word also finds the longer words that start with it. */
export function canBePrefix(word: string): boolean {
  return word.length >= SHORTEST_PREFIX && !COMMON.has(word);
}
