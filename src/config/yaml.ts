// YAML as people type and paste it, in the curation file and in a note's frontmatter.
import { isScalar, LineCounter, parseDocument, visit, type Document } from 'yaml';

const NO_BREAK_SPACES = /[\u00a0\u2007\u202f]/g;

/** A line with a no-break space where YAML needs a plain one: in its indent, or after its dash or key. */
const PASTED_LINE = /^ *(?:-+|[\p{L}\p{N}_"'-]+: *)?[\u00a0\u2007\u202f].*/gmu;

const PROSE_KEY = /^(?:title|summary|description)$/i;

/** In `title: Fix issue #42`, YAML would take the number for a comment. */
function keepIssueNumbers(document: Document, source: string): void {
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !PROSE_KEY.test(String(key.value))) return;
      if (!isScalar(value) || value.type !== 'PLAIN' || !value.range) return;
      const rest =
        /^[ \t]*#\d.*?(?=[ \t]+#[ \t]|$)/my.exec(source.slice(value.range[1]))?.[0] ?? '';
      value.value = `${String(value.value)}${rest}`;
    },
  });
}

/** Every value is read as text, or an id such as 12e45678 would become a number. */
export function parseYaml(text: string): {
  document: Document;
  lineAt: (offset: number) => number;
} {
  // Text copied from a web page or a chat has these. Elsewhere they may be meant, as in French.
  const source = text.replace(PASTED_LINE, (line) => line.replace(NO_BREAK_SPACES, ' '));
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { schema: 'failsafe', prettyErrors: false, lineCounter });
  keepIssueNumbers(document, source);
  return { document, lineAt: (offset) => lineCounter.linePos(offset).line };
}

/** Whether a key was left without a value. */
export function isBlank(value: unknown): boolean {
  return value === null || (typeof value === 'string' && ['', 'null', '~'].includes(value.trim()));
}
