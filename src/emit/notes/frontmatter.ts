import type { Document } from 'yaml';
import { z } from 'zod';
import { isBlank, parseYaml } from '../../config/yaml.ts';
import { MARKERS } from '../../redact/marker.ts';
import { distinct } from '../../util/collections.ts';
import { fromWallClock } from '../../util/days.ts';
import type { Fault } from './parse.ts';

/**
 * Frontmatter must start with a plain key, or hold one that decides on publishing. Otherwise `---`
 * is a horizontal rule, followed by prose.
 */
const FRONTMATTER =
  /(?<![^])\s*---[\t\p{Zs}]*\n(?:---|(?=(?:[\t\p{Zs}]*(?:#.*)?\n)*[\t\p{Zs}]*["']?[\p{L}\p{N}_][\p{L}\p{N}_ -]*["']?:|(?:(?!---).*\n)*?(?:[Pp]ublish|[Dd]raft): *(?:true|false))([^]*?)\n(?:---|\.\.\.))[\t\p{Zs}]*$/mu;

/** YAML would read `[redacted:…]` as a list, so these characters replace its brackets meanwhile. */
const [OPEN, CLOSE] = ['\u{f0000}', '\u{f0001}'];

/** When a day starts in the archive's time zone, so that a note shows the day that it gives. */
const startOf = (day: Date) => new Date(fromWallClock(day.getTime())).toISOString();

function isoTime(typed: string): string | undefined {
  const numeric = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]\d.*)?$/.exec(typed);
  if (numeric) {
    const [year = 0, month = 0, day = 0] = numeric.slice(1).map(Number);
    const time = new Date(Date.UTC(year, month - 1, day));
    return time.getUTCMonth() === month - 1 ? startOf(time) : undefined;
  }
  // With its month in words, a date cannot be read two ways.
  const worded = typed.replace(/(?<=\d)(?:st|nd|rd|th)/, '');
  if (!/^(?:\d\d?[ -][a-z]{3,9}\.?|[a-z]{3,9}\.? \d\d?),?[ -]\d{4}$/i.test(worded))
    return undefined;
  const time = new Date(`${worded} UTC`);
  return time.getUTCDate() === Number(/\d+/.exec(worded)?.[0]) ? startOf(time) : undefined;
}

/** A private comment in a value, or the code that keeps its `%%`. */
const COMMENT = /(`[^`]*`)|[ \t]*%%[^]*?(?:%%|$)/g;

const text = z
  .string('must be text; put it in quotes')
  .transform((value) =>
    value.replace(COMMENT, '$1').replaceAll(OPEN, '[').replaceAll(CLOSE, ']').trim(),
  );
const texts = z.union([text, z.array(text)], 'must be text, or a list of texts');

const fields = z
  .object({
    title: text,
    description: text,
    author: texts.transform((names) => [names].flat().join(', ')),
    tags: texts.transform((value) => {
      const tags = Array.isArray(value) ? value : value.split(/[,;]/.test(value) ? /[,;]/ : /\s+/);
      return distinct(tags.map((tag) => tag.trim().replace(/^#/, ''))).filter(Boolean);
    }),
    date: text.transform(isoTime).pipe(z.string('must be a day, written like 2026-09-14')),
    draft: text.pipe(z.stringbool('must be true or false')),
    // Other tools give this key other values, such as a date.
    publish: text.pipe(z.stringbool()).optional().catch(undefined),
  })
  .partial();

export type NoteFields = z.infer<typeof fields>;

/** Undefined if a value such as `*cold*` was read as an alias of nothing. */
function valuesOf(document: Document): object | undefined {
  // A template's `{{date}}` would make the parser print a warning of its own.
  document.options.logLevel = 'error';
  try {
    return (document.toJS() ?? {}) as object;
  } catch {
    return undefined;
  }
}

export function frontmatterLength(source: string): number {
  return FRONTMATTER.exec(source)?.[0].length ?? 0;
}

// What a frontmatter says of publishing, when a fault keeps it from being read.
const ASKS = /^publish:\s*["']?(?:true|yes)\b/im;
const DECLINES = /^(?:publish:\s*["']?(?:false|no)|draft:\s*["']?(?:true|yes))\b/im;

/** Whether a note asks to be published. One that asks, but has a fault, is not passed over. */
export function isMarked(source: string): boolean {
  const { fields, faults } = readFrontmatter(source);
  if (faults.length === 0) return fields.publish === true;
  return ASKS.test(source.slice(0, frontmatterLength(source)));
}

/** Blank lines replace the frontmatter in `body`, so that its line numbers are still the file's. */
export function readFrontmatter(source: string): {
  fields: NoteFields;
  body: string;
  faults: Fault[];
} {
  const match = FRONTMATTER.exec(source);
  if (!match) return { fields: {}, body: source, faults: [] };
  const body = match[0].replace(/[^\n]/g, '') + source.slice(match[0].length);
  const yaml = match[0]
    .replace(/\n.*$/, '')
    .replace(MARKERS, `${OPEN}redacted:$1${CLOSE}`)
    // YAML would read Obsidian's `#tag` as a comment, so such tags are quoted.
    .replace(/^(tags:\p{Zs}*)(#\S[^'\n]*)$/imu, "$1'$2'");

  const { document, lineAt } = parseYaml(yaml);
  const failed = (faults: Fault[]) =>
    DECLINES.test(yaml)
      ? { fields: { draft: true }, body, faults: [] }
      : { fields: {}, body, faults };
  const [error] = document.errors;
  if (error) {
    const message = `The frontmatter is not YAML: ${error.message}. A value with a colon needs quotes.`;
    return failed([{ line: lineAt(error.pos[0]), message }]);
  }
  const values = valuesOf(document);
  if (!values) return failed([{ line: 1, message: 'A value that starts with * needs quotes.' }]);
  const entries = Object.entries(values)
    .filter(([, value]) => !isBlank(value))
    .map(([key, value]): [string, unknown] => [key.toLowerCase(), value]);
  const result = fields.safeParse(Object.fromEntries(entries));
  if (result.success) return { fields: result.data, body, faults: [] };
  return failed(
    result.error.issues.map(({ path: [key], message }) => ({
      line: lineAt(yaml.search(new RegExp(`^\\W?${String(key)}\\b`, 'im')) + 1),
      message: `"${String(key)}" ${message}.`,
    })),
  );
}
