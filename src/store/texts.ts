// What a record says, in a form that can be looked for in others.
import { blocksOf, textOf, unwrap, type StoredRecord } from '../model/records.ts';
import { distinct } from '../util/collections.ts';
import { asObject, asString } from '../util/json.ts';

/** A shorter text, such as "yes", is in too many others to say that they copy it. */
const DISTINCTIVE_LENGTH = 12;

export function distinctive(texts: string[]): string[] {
  return distinct(texts).filter(({ length }) => length >= DISTINCTIVE_LENGTH);
}

function squeezed(texts: (string | undefined)[]): string[] {
  return texts.map((text = '') => text.replace(/\s+/g, ' ').trim()).filter(Boolean);
}

/** What was said, thought, queued or returned. */
export function textsOf(record: StoredRecord): string[] {
  const { content, attachment, customTitle } = unwrap(record);
  const inBlocks = blocksOf(record).map(
    (block) => asString(block.text ?? block.thinking) ?? textOf(block.content),
  );
  return squeezed([...inBlocks, textOf(content ?? attachment?.prompt), customTitle]);
}

/** A command is recorded in tags. This is the line that was typed, and the part after its name. */
export function commandIn(record: StoredRecord): { line: string; rest: string } | undefined {
  const text = textsOf(record).find((some) => /^<(?:command-|bash-input)/.test(some)) ?? '';
  const tagged = (tag: string) => new RegExp(`<${tag}>(.*?)</${tag}>`).exec(text)?.[1]?.trim();
  const [name, args = '', shell] = ['command-name', 'command-args', 'bash-input'].map(tagged);
  if (shell) return { line: `!${shell}`, rest: shell };
  return name ? { line: `${name.replace(/^\/?/, '/')} ${args}`.trim(), rest: args } : undefined;
}

/** What a command or a call was given to run, write or propose. */
export function inputsOf(record: StoredRecord): string[] {
  const given = blocksOf(record).flatMap(({ input }) => {
    const { command, content, new_string, plan, prompt } = asObject(input);
    return [command, content, new_string, plan, prompt].map(asString);
  });
  return squeezed([...given, commandIn(record)?.rest]);
}
