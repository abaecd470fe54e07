// Weighs each word of a text: what it looks like, against what stands around it.
import { followsEscape, matchAt, type Span } from '../spans.ts';
import { cuesNear, isGivenAsValue, isLabelled, isPlacedAsId, type Cue } from './context.ts';
import { formOf, isJumble, type Form } from './forms.ts';
import type { Suspect } from './suspect.ts';

/** What stands between spaces, quotes and escapes. */
const STRETCHES = /[!#-&(-[\]-_a-~À-ɏ]{6,32000}/g;
const NAME_BEFORE = /^(?:--?[\w-]{1,40}=|[A-Za-z_][\w.-]{2,40}[:=]|-p)/;
/** What a key or a chosen password is made of, with base64's padding. */
const WORDS = /[\w+/~!@#$%^&*?.À-ɏ-]{6,}(?:={1,2}(?![\w$[{(=/-]))?/g;
/** A longer word is encoded data, and is passed over. */
const MAX_LENGTH = 1024;
/** A word with none of these is never a suspect by its form, and most words have none. */
const PROMISING = /[\d@$!#%]|[A-Za-z]{16}|[a-z][_.-][A-Za-z]{3,12}[_.-]/;
const PARTS = /[\w+~À-ɏ-]{6,}={0,2}/g;
const WRAPPING = /^(?:[*_]{1,2}(?=.*[*_][.!?]?$)|[-+.]+)/;

interface Candidate extends Span {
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

/** A name in code is called, assigned to, or has members. */
const USED_AS_NAME = /[([]|["']?:[ :=]|\s?:?=(?!=)/y;
/** Lines of base64 above or below, as in a certificate or an attachment. */
const BLOCK =
  /(?<=[\w+/]{60}(?:\r?\n|\\n)[\s\d→]{0,12})|[\w+/]{60,80}(?:\r?\n|\\n)[\s\d→]{0,12}[\w+/]{40}/y;

/** For each form: its score, and how near a credential's word must be for it to be listed at all. */
const WEIGHTS: Record<Form, { score: number; needs: number }> = {
  random: { score: 45, needs: 0 },
  ornate: { score: 40, needs: 0 },
  hex: { score: 30, needs: 0 },
  chosen: { score: 25, needs: 0 },
  id: { score: 20, needs: 1 },
  numbered: { score: 10, needs: 2 },
  phrase: { score: 10, needs: 2 },
};
const SCORE_FOR_NEARNESS = [0, 10, 25, 60];

const isPasswordForm = (form: Form) => form !== 'random' && form !== 'hex' && form !== 'id';

/** The label that a tool's argument is read with, if it is something typed. */
const TYPED = /^(?:text|value): $/;
const MAX_TYPED_LABEL = 'value: '.length;

/** How near the nearest word is that speaks for a value of this form. */
function evidenceFor(text: string, cues: Cue[], candidate: Candidate): number {
  const { password, login, key } = cuesNear(text, cues, candidate);
  const { form, start, end } = candidate;
  const isLong = end - start >= 8;
  const isAlone =
    end === text.length && start <= MAX_TYPED_LABEL && TYPED.test(text.slice(0, start));
  const isQuoted = /["']/.test(text.charAt(start - 1)) && text[end] === text[start - 1];
  switch (form) {
    case 'random':
    case 'hex':
      return Math.max(password, login, key);
    case 'id':
      return Math.max(password, login - 1, key, isAlone || isGivenAsValue(text, candidate) ? 1 : 0);
    case 'ornate':
    case 'chosen':
      return Math.max(password, login, key - 1);
    case 'numbered':
      return Math.max(password, isLong ? login : 0, key - 1, isAlone ? 2 : 0);
    case 'phrase':
      // Names in code have this form too, so it must be introduced, or be a string.
      if (password === 3) return 3;
      return isAlone || (isQuoted && Math.max(password, login, key) >= 2) ? 2 : 0;
  }
}

export interface Weighed {
  suspects: Suspect[];
  /** Generated values that this text shows to be ids or checksums. */
  explained: string[];
}

/** A text with this many checksums and no word about them is a lock file or a manifest. */
const MIN_CHECKSUMS = 8;

function* candidatesOf(text: string): Generator<Candidate> {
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

export function weighWords(text: string, cues: Cue[]): Weighed {
  const [suspects, checksums, explained]: [Suspect[], Suspect[], string[]] = [[], [], []];
  for (const candidate of candidatesOf(text)) {
    const { form, start, end } = candidate;
    const isPassword = isPasswordForm(form);
    const evidence = evidenceFor(text, cues, candidate);
    // A session's or a secret's id may itself be the credential.
    const isId =
      evidence < 3
        ? isPlacedAsId(text, candidate) || isLabelled(text, candidate)
        : form !== 'random' && isLabelled(text, candidate);
    if (isId) {
      explained.push(text.slice(start, end));
      continue;
    }
    const { score: base, needs } = WEIGHTS[form];
    if (evidence < needs) continue;
    if (isPassword && evidence < 3 && form !== 'ornate' && matchAt(USED_AS_NAME, text, end)) {
      explained.push(text.slice(start, end));
      continue;
    }
    if (!isPassword && evidence < 2 && matchAt(BLOCK, text, start)) continue;
    const score = base + (SCORE_FOR_NEARNESS[evidence] ?? 0);
    const list = form === 'hex' && evidence < 2 && end - start === 64 ? checksums : suspects;
    list.push({ kind: isPassword ? 'password' : 'generated', score, start, end });
  }
  return {
    suspects: suspects.concat(checksums.length < MIN_CHECKSUMS ? checksums : []),
    explained,
  };
}
