import { LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { StemmaError } from '../util/errors.ts';
import { readText } from '../util/files.ts';
import { describeFaults } from './faults.ts';
import type { Config } from './schema.ts';

const line = z.string().trim().min(1);

const entry = z.strictObject({
  title: line.optional(),
  summary: line.optional(),
  tags: z
    .preprocess(
      (tags) => (typeof tags === 'string' ? tags.split(',').filter((tag) => tag.trim()) : tags),
      z.array(line),
    )
    .default([]),
  featured: z.stringbool().default(false),
});

/** Each key is a session's id, or a prefix of one. */
const curationSchema = z.record(z.string(), entry);

export type Curated = z.infer<typeof entry>;

export function readCuration(path: string): Record<string, Curated> {
  const lineCounter = new LineCounter();
  // Every value is read as text, or an id such as 12e45678 would become a number.
  const document = parseDocument(readText(path), { schema: 'failsafe', lineCounter });
  const [fault] = document.errors;
  if (fault) {
    const cause = fault.code === 'DUPLICATE_KEY' ? 'repeats a key' : 'is not valid YAML';
    throw new StemmaError(`${path}:${lineCounter.linePos(fault.pos[0]).line} ${cause}.`, {
      hint: 'Save it as UTF-8, name each session once, indent with spaces, and put quotes around text that holds ": " or starts with punctuation.',
    });
  }
  const parsed = curationSchema.safeParse(document.toJS() || {});
  if (parsed.success) return parsed.data;
  throw new StemmaError(`${path}: ${describeFaults(curationSchema, parsed.error).join(' ')}`, {
    hint: "Under each session's id, give any of title, summary, tags and featured.",
  });
}

/** Adds to `exclude.ids` each session that curation gives an excluded tag, so it is not stored. */
export function withCuratedExclusions(config: Config, curationFile: string): Config {
  const { ids, tags } = config.exclude;
  const isExcluded = (tag: string) => tags.some((rule) => rule.toLowerCase() === tag.toLowerCase());
  const curated = Object.entries(readCuration(curationFile)).flatMap(([id, entry]) =>
    entry.tags.some(isExcluded) ? id : [],
  );
  return { ...config, exclude: { ...config.exclude, ids: [...ids, ...curated] } };
}
