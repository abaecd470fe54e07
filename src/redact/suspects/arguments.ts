// A browser tool names a form's field in one argument, and types into it from another.
import { isPassword } from '../layers/names.ts';
import { cuesIn } from './context.ts';
import type { Suspect } from './suspect.ts';

export interface NamedText {
  text: string;
  /** The key or argument that it is the value of. */
  name?: string | undefined;
}

const TYPED = /^(?:text|value|input|keys|answer)$/i;
const TYPEABLE = /^[^\n]{4,64}$/;
/** Keys are texts too, so this reaches three arguments each way. */
const SIBLINGS = 6;
const MAX_LABEL_LENGTH = 80;

const speaksOfPassword = (text: string) => cuesIn(text).some(({ topic }) => topic === 'password');

/** The text at `index`, if the whole of it seems to be a password that was typed into a field. */
export function typedPassword(texts: NamedText[], index: number): Suspect | undefined {
  const { text = '', name } = texts[index] ?? {};
  if (name === undefined || !TYPEABLE.test(text)) return undefined;
  const whole = { kind: 'password', start: 0, end: text.length } as const;
  // A field given as a name and a value arrives under that name, and so does its label.
  const isInField = name.length < MAX_LABEL_LENGTH && speaksOfPassword(name) && name !== text;
  if (!(isInField || TYPED.test(name)) || !isPassword(text)) return undefined;
  const isLabelled = texts
    .slice(Math.max(index - SIBLINGS, 0), index + SIBLINGS + 1)
    .some(
      (other) =>
        other.name !== undefined &&
        other.text !== text &&
        other.text.length < MAX_LABEL_LENGTH &&
        speaksOfPassword(other.text),
    );
  return isLabelled ? { ...whole, score: 85 } : undefined;
}
