// YAML as people type and paste it, in the curation file and in a note's frontmatter.
import { isPair, isScalar, LineCounter, parseDocument, visit, type Document } from 'yaml';

const NO_BREAK_SPACES = /[\u00a0\u2007\u202f]/g;

/** A line with a no-break space where YAML needs a plain one: in its indent, or after its dash or key. */
const PASTED_LINE = /^ *(?:-+|[\p{L}\p{N}_"'-]+: *)?[\u00a0\u2007\u202f].*/gmu;

const PROSE_KEY = /^(?:title|summary|description)$/i;

/** In `title: Fix issue #42`, YAML would take the number for a comment. */
const ISSUE_NUMBER = /^[ \t]*#\d.*?(?=[ \t]+#[ \t]|[\r\n]|$)/;

/** A `#` that starts a comment, where it may have been meant as part of a value. */
interface DoubtfulComment {
  offset: number;
  /** It starts an issue number, and was read as text. */
  isKept: boolean;
}

/** Gives prose its issue numbers back, and finds where any other `#` cuts prose or a tag short. */
function checkComments(document: Document, source: string): DoubtfulComment[] {
  const comments: DoubtfulComment[] = [];
  visit(document, {
    Scalar(place, value, path) {
      if (place === 'key' || value.type !== 'PLAIN' || !value.range) return;
      const { key } = path.findLast((node) => isPair(node)) ?? {};
      const name = isScalar(key) ? String(key.value) : '';
      const isProse = PROSE_KEY.test(name);
      if (!isProse && name !== 'tags') return;
      const rest = source.slice(value.range[1]);
      const kept = isProse ? (ISSUE_NUMBER.exec(rest)?.[0] ?? '') : '';
      value.value = `${String(value.value)}${kept}`;
      // After a tag or in place of a value, `# words` is plainly a comment.
      const cut = isProse && value.value !== '' ? /^[ \t]*#/ : /^[ \t]*#\S/;
      if (kept || cut.test(rest)) comments.push({ offset: value.range[1], isKept: kept !== '' });
    },
  });
  return comments;
}

/** Every value is read as text, or an id such as 12e45678 would become a number. */
export function parseYaml(text: string): {
  document: Document;
  lineAt: (offset: number) => number;
  comments: DoubtfulComment[];
} {
  // Text copied from a web page or a chat has these. Elsewhere they may be meant, as in French.
  const source = text.replace(PASTED_LINE, (line) => line.replace(NO_BREAK_SPACES, ' '));
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { schema: 'failsafe', prettyErrors: false, lineCounter });
  const comments = checkComments(document, source);
  return { document, comments, lineAt: (offset) => lineCounter.linePos(offset).line };
}

/** Whether a key was left without a value. */
export function isBlank(value: unknown): boolean {
  return value === null || (typeof value === 'string' && ['', 'null', '~'].includes(value.trim()));
}
