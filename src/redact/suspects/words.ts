// Weighs each word of a text: what it looks like, against what stands around it.
import { followsEscape, matchAt, type Span } from '../spans.ts';
import { cuesIn, cuesNear, isExplained, isInUrl, type Cue } from './context.ts';
import { formOf, type Form } from './forms.ts';
import type { Suspect } from './suspect.ts';

/** What a key or a password is made of. A longer run is encoded data, and is passed over. */
const WORDS =
  /[\w+/~!@#$%^&*?.À-ɏ-]{6,4096}(?:={1,2}(?![\w"'$[{(=/\\-])|={1,2}(?=\\?["'](?!\w)))?/g;
const MAX_LENGTH = 1024;
/** A word with none of these is never a suspect by its form, and most words have none. */
const PROMISING = /\d|[A-Za-z]{16}|-.*-|[@$]/;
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
    // In `user:password@host`, the password is a word of its own.
    const isWord = index === 0 && value[part.length] === '@' && text[start - 1] === ':';
    const isKept = form && (isWord || (form !== 'numbered' && form !== 'phrase'));
    return isKept ? { start, end: start + part.length, form } : [];
  });
}

/** A name in code is called, assigned to, or has members. */
const USED_AS_NAME = /\(|\[|["']?:[ :]|\s?=[^=]/y;
/** Lines of base64 above or below, as in a certificate or an attachment. */
const BLOCK =
  /(?<=[\w+/]{60}(?:\r?\n|\\n)[\s\d→]{0,12})|[\w+/]{60,80}(?:\r?\n|\\n)[\s\d→]{0,12}[\w+/]{40}/y;

/** Zero for a value that is not worth a person's time. */
function scoreOf(text: string, cues: Cue[], candidate: Candidate): number {
  const { form, start, end } = candidate;
  const { password, login, key } = cuesNear(text, cues, candidate);
  const any = Math.max(password, login, key);
  switch (form) {
    case 'random':
    case 'hex':
      if (matchAt(BLOCK, text, start) && any < 2) return 0;
      if (isInUrl(text, candidate) && text[start - 1] === '/' && any < 2) return 0;
      return (form === 'hex' ? 20 : 35) + any * 20;
    case 'id':
      return Math.max(password, key) === 3 ? 60 : Math.max(password, key) === 2 ? 30 : 0;
    case 'ornate':
      return 35 + Math.max(password, login, key - 1) * 20;
    case 'numbered': {
      const nearness = Math.max(password, login, key - 1);
      return nearness < 2 || matchAt(USED_AS_NAME, text, end) ? 0 : nearness * 20;
    }
    case 'phrase':
      return password < 2 ? 0 : password * 15;
  }
}

export interface Weighed {
  suspects: Suspect[];
  /** Generated values that this text shows to be ids or checksums. */
  explained: string[];
}

export function weighWords(text: string): Weighed {
  const weighed: Weighed = { suspects: [], explained: [] };
  let cues: Cue[] | undefined;
  for (const { 0: word, index } of text.matchAll(WORDS)) {
    if (word.length > MAX_LENGTH || !PROMISING.test(word)) continue;
    for (const candidate of candidatesIn(text, trimmed(text, index, word))) {
      const { form, start, end } = candidate;
      const isChosen = form === 'ornate' || form === 'numbered' || form === 'phrase';
      if (isExplained(text, candidate)) {
        if (!isChosen) weighed.explained.push(text.slice(start, end));
        continue;
      }
      const score = scoreOf(text, (cues ??= cuesIn(text)), candidate);
      if (score > 0)
        weighed.suspects.push({ kind: isChosen ? 'password' : 'generated', score, start, end });
    }
  }
  return weighed;
}
