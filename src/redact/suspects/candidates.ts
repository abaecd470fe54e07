// Cuts a text into the values that have a suspect's form.
import type { Span } from '../../util/edits.ts';
import { followsEscape } from '../spans.ts';
import { formOf, isJumble, isPasswordForm, type Form } from './forms.ts';

/** What stands between spaces, quotes and escapes. */
const STRETCHES = /[!#-&(-[\]-_a-~À-ɏ]{6,32000}/g;
const NAME_BEFORE = /^(?:--?[\w-]{1,40}=|[A-Za-z_][\w.-]{2,40}[:=]|-p)/;
/** What a key or a chosen password is made of, with base64's padding. */
const WORDS = /[\w+/~!@#$%^&*?.À-ɏ-]{6,}(?:={1,2}(?![\w$[{(=/-]))?/g;
/** A longer word is encoded data, and is passed over. */
const MAX_LENGTH = 1024;
/** A word with none of these is never a suspect by its form, and most words have none. */
const PROMISING = /[\d@$!#%]|[A-Za-z]{16}|[a-z][A-Z][a-z]?[A-Z]|[a-z][_.-][A-Za-z]{3,12}[_.-]/;
const PARTS = /[\w+~À-ɏ-]{6,}={0,2}/g;
const WRAPPING = /^(?:[*_]{1,2}(?=.*[*_][.!?]?$)|[-+.]+)/;

export interface Candidate extends Span {
  form: Form;
}

function trimmed(text: string, start: number, word: string): Span {
  const isEscape = text[start - 1] === '\\' && followsEscape(text, start + 1);
  const from = isEscape ? 1 : (WRAPPING.exec(word)?.[0].length ?? 0);
  const tail = word.startsWith('*') ? '.*' : '.';
  let to = word.length;
  while (to > from && tail.includes(word.charAt(to - 1))) to -= 1;
  return { start: start + from, end: start + to };
}

/** Base64 has slashes, but a path's parts are mostly words. */
function isPath(word: string): boolean {
  return (
    word.includes('/') &&
    /^\/\/|[.~]|(?:^|\/)[a-z_-]{3,}\/.*\/|\/[a-z_-]{4,}\/|^\/?[a-z_-]{4,}\//.test(word)
  );
}

/** The word as a whole, or else the parts of a path, a URL or a dotted name. */
function candidatesIn(text: string, word: Span): Candidate[] {
  const value = text.slice(word.start, word.end);
  const form = isPath(value) ? undefined : formOf(value);
  if (form) return [{ ...word, form }];
  if (!/[^\w+~-]/.test(value)) return [];
  return [...value.matchAll(PARTS)].flatMap(({ 0: part, index }) => {
    const form = formOf(part);
    const start = word.start + index;
    // In `user:password@host` and `user/password@host`, the password is a word of its own.
    const isWord = value[index + part.length] === '@' && ':/'.includes(text.charAt(start - 1));
    const isKept = form && (isWord || !isPasswordForm(form));
    return isKept ? { start, end: start + part.length, form } : [];
  });
}

export function* candidatesOf(text: string): Generator<Candidate> {
  for (const { 0: stretch, index } of text.matchAll(STRETCHES)) {
    if (!PROMISING.test(stretch)) continue;
    const from = NAME_BEFORE.exec(stretch)?.[0].length ?? 0;
    const rest = stretch.length > MAX_LENGTH ? '' : stretch.slice(from).replace(/[,;.]$/, '');
    if (text[index - 1] !== '\\' && isJumble(rest) && !isWrapped(rest)) {
      yield { form: 'ornate', start: index + from, end: index + from + rest.length };
      continue;
    }
    for (const { 0: word, index: at } of stretch.matchAll(WORDS)) {
      // In a query, `&` starts the next parameter.
      const isQuery = stretch[at + word.length] === '=' && word.includes('&');
      const value = isQuery ? word.slice(0, word.lastIndexOf('&')) : word;
      if (value.length <= MAX_LENGTH && PROMISING.test(value))
        yield* candidatesIn(text, trimmed(text, index + at, value));
    }
  }
}

/** Whether the punctuation only stands around a generated word, which is then the suspect. */
function isWrapped(value: string): boolean {
  return (value.match(/[\w+/-]{12,}/g) ?? []).some(
    (word) => formOf(word) && !/[!#$%^]/.test(value),
  );
}
