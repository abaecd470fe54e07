// Weighs each word of a text: what it looks like, against what stands around it.
import type { Span } from '../../util/edits.ts';
import { matchAt } from '../spans.ts';
import { candidatesOf, type Candidate } from './candidates.ts';
import {
  cuesNear,
  isGivenAsValue,
  isLabelled,
  isPlacedAsId,
  speaksOfIds,
  type Cue,
} from './context.ts';
import { isPasswordForm, type Form } from './forms.ts';
import type { Suspect } from './suspect.ts';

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

/** The label that a tool's argument is read with, if it is something typed. */
const TYPED = /^(?:text|value): $/;
const MAX_TYPED_LABEL = 'value: '.length;
const ENDS_IN_NUMBER = /^[A-Za-z]{6,}\d+$/;
const MIN_PASSWORD_LENGTH = 8;

/** A string, or the last field of a line such as `.pgpass` has, and so no name in code. */
function isValueOfItsOwn(text: string, { start, end }: Span): boolean {
  return /^(?:(["'])\1|[:=,]\r?\n?)$/.test(text.charAt(start - 1) + text.charAt(end));
}

/** How near a word is that speaks for a value of this form. Its position may count as one. */
function evidenceFor(text: string, cues: Cue[], candidate: Candidate): number {
  const { password, login, key } = cuesNear(text, cues, candidate);
  const { form, start, end } = candidate;
  const isAlone =
    end === text.length && start <= MAX_TYPED_LABEL && TYPED.test(text.slice(0, start));
  const isQuoted = /["']/.test(text.charAt(start - 1)) && text[end] === text[start - 1];
  switch (form) {
    case 'random':
    case 'hex':
      return Math.max(password, login, key);
    case 'id': {
      const isHandedOver =
        isAlone || (isGivenAsValue(text, candidate) && !speaksOfIds(text, candidate));
      return Math.max(password, login - 1, key, isHandedOver ? 1 : 0);
    }
    case 'ornate':
    case 'chosen':
      return Math.max(password, login, key - 1);
    case 'numbered': {
      const value = text.slice(start, end);
      const isLong = value.length >= MIN_PASSWORD_LENGTH;
      // Words and then a number need no more than a column's heading.
      const isUnderHeading = ENDS_IN_NUMBER.test(value) && Math.max(password, login, key) > 0;
      const standsOut =
        isUnderHeading || (!/[_.-]/.test(value) && isValueOfItsOwn(text, candidate));
      return Math.max(
        password,
        isLong ? login : 0,
        key - 1,
        isAlone || (isLong && standsOut) ? 2 : 0,
      );
    }
    case 'phrase':
      // Names in code have this form too, so it must be introduced, or be a string.
      if (password === 3) return 3;
      return isAlone || (isQuoted && Math.max(password, login, key) >= 2) ? 2 : 0;
  }
}

function isExplained(text: string, candidate: Candidate, evidence: number): boolean {
  // A session's id may itself be the credential, and `hash("…")` is given a password.
  const { form } = candidate;
  const heedsLabel =
    evidence < 3 ? !isPasswordForm(form) || evidence === 0 : form === 'id' || form === 'hex';
  return (
    (heedsLabel && isLabelled(text, candidate)) || (evidence < 3 && isPlacedAsId(text, candidate))
  );
}

export interface Weighed {
  suspects: Suspect[];
  /** Generated values that this text shows to be ids or checksums. */
  explained: string[];
}

/** A text with this many checksums or ids, and no word about them, is a lock file or a listing. */
const MIN_CHECKSUMS = 8;

export function weighWords(text: string, cues: Cue[]): Weighed {
  const [suspects, checksums, explained]: [Suspect[], Suspect[], string[]] = [[], [], []];
  for (const candidate of candidatesOf(text)) {
    const { form, start, end } = candidate;
    const isPassword = isPasswordForm(form);
    const evidence = evidenceFor(text, cues, candidate);
    if (isExplained(text, candidate, evidence)) {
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
    const comesInLists = form === 'id' || (form === 'hex' && end - start === 64);
    const list = comesInLists && evidence < 2 ? checksums : suspects;
    list.push({ kind: isPassword ? 'password' : 'generated', score, start, end });
  }
  return {
    suspects: suspects.concat(checksums.length < MIN_CHECKSUMS ? checksums : []),
    explained,
  };
}
