// Markdown, HTML and URLs spell punctuation in ways that hide a secret until it is displayed.
import { SEPARATOR } from './spans.ts';
import { View } from './view.ts';

/** Escaped quotes and slashes are left out: every rule already reads them, as JSON in a string. */
const ESCAPES =
  /\\{1,8}[!#-&(-.:-@[\]^_{-~]|%(?:2[267]|3[AD]|40)|&(?:quot|#(?:3[3-9]|4[0-7]|5[89]|6[0-4]|95));/g;

function meaningOf(escape: string): string {
  if (escape.startsWith('\\')) return escape.slice(-1);
  if (escape.startsWith('%')) return decodeURIComponent(escape);
  return escape === '&quot;' ? '"' : String.fromCharCode(Number(escape.slice(2, -1)));
}

export function unescaped(text: string): string {
  return text.replace(ESCAPES, meaningOf);
}

const isBreak = (character: string) => character === '\n' || character === SEPARATOR;

/** The lines of a batch that hold an escape, as they are displayed. Few do, so this is cheap. */
export function escapedLines(batch: string): View {
  const view = new View(batch);
  let [copied, lineEnd] = [0, 0];
  for (const { 0: escape, index } of batch.matchAll(ESCAPES)) {
    if (index >= lineEnd) {
      view.copy(copied, lineEnd);
      view.insert(SEPARATOR);
      for (copied = index; copied > 0 && !isBreak(batch.charAt(copied - 1));) copied -= 1;
      for (lineEnd = index; lineEnd < batch.length && !isBreak(batch.charAt(lineEnd));)
        lineEnd += 1;
    }
    view.copy(copied, index);
    view.insert(meaningOf(escape));
    copied = index + escape.length;
  }
  view.copy(copied, lineEnd);
  return view;
}
