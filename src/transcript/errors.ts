// The line that says what went wrong, and when two such lines tell of the same error.
import type { Item } from '../model/transcript.ts';
import { cleanText } from '../util/text.ts';

const READ_CHARACTERS = 4000;
const COMPLAINT =
  /error\b|exception\b|\bfatal\b|\bfailed\b|\bdenied\b|\bnot found\b|\bno such\b|\bcannot\b|\btimed out\b/i;
/** "FAILED" or "1 error" alone could be about anything. */
const FEWEST_WORDS = 3;

export function errorLineOf(item: Item): string | undefined {
  const linesOf = (text: string) =>
    cleanText(text.slice(0, READ_CHARACTERS))
      .split('\n')
      .filter((line) => (line.match(/\p{L}{2,}/gu)?.length ?? 0) >= FEWEST_WORDS);
  if (item.kind === 'notice') return item.notice === 'error' ? linesOf(item.text)[0] : undefined;
  if (item.kind !== 'call' || item.action.status !== 'failed' || item.action.wasCancelled)
    return undefined;

  const { kind, output } = item.action;
  const lines = linesOf(output.map((block) => ('text' in block ? block.text : '')).join('\n'));
  // A command prints more than its error, and may fail without naming one.
  return kind === 'run' ? lines.find((line) => COMPLAINT.test(line)) : lines[0];
}

/** The line without what differs each time: paths, ids and numbers. */
export function errorKey(line: string): string {
  return line.toLowerCase().replace(/\S+/g, (word) => (/[/\\\d]/.test(word) ? '#' : word));
}
