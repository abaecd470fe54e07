import { z } from 'zod';
import { tagKey } from '../model/tags.ts';
import { StemmaError, type Warn } from '../util/errors.ts';
import { readText } from '../util/files.ts';
import { isObject } from '../util/json.ts';
import { describeFaults } from './faults.ts';
import type { Config } from './schema.ts';
import { isBlank, parseYaml } from './yaml.ts';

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
  featured: z.stringbool().optional(),
});

/** Each key is a session's id, or a prefix of one. */
const curationSchema = z.record(z.string(), entry);

export type Curated = z.infer<typeof entry>;

/** A key, an entry or a list's item that was left blank says nothing, and is no fault. */
function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((item) => !isBlank(item));
  if (!isObject(value)) return isBlank(value) ? undefined : value;
  const filled = Object.entries(value).filter(([, inner]) => !isBlank(inner));
  return Object.fromEntries(filled.map(([key, inner]) => [key, withoutBlanks(inner)]));
}

export function readCuration(path: string, warn?: Warn): Record<string, Curated> {
  const { document, lineAt, comments } = parseYaml(readText(path));
  const [fault] = document.errors;
  if (fault) {
    const cause = fault.code === 'DUPLICATE_KEY' ? 'repeats a key' : 'is not valid YAML';
    throw new StemmaError(`${path}:${lineAt(fault.pos[0])} ${cause}.`, {
      hint: 'Save it as UTF-8, name each session once, indent with spaces, and put quotes around text that holds ": " or " #" or starts with punctuation.',
    });
  }
  for (const { offset, isKept } of comments) {
    const outcome = isKept
      ? 'but this one was kept as text, since a number follows it'
      : 'so the rest of the line was left out';
    warn?.(
      `${path}:${lineAt(offset)}: "#" starts a comment in YAML, ${outcome}. Put quotes around the text that you mean.`,
    );
  }
  const parsed = curationSchema.safeParse(withoutBlanks(document.toJS()) ?? {});
  if (parsed.success) return parsed.data;
  throw new StemmaError(`${path}: ${describeFaults(curationSchema, parsed.error).join(' ')}`, {
    hint: "Under each session's id, give any of title, summary, tags and featured.",
  });
}

/** Adds to `exclude.ids` each session that curation gives an excluded tag, so it is not stored. */
export function withCuratedExclusions(config: Config, curationFile: string): Config {
  const { ids, tags } = config.exclude;
  const isExcluded = (tag: string) => tags.some((rule) => tagKey(rule) === tagKey(tag));
  const curated = Object.entries(readCuration(curationFile)).flatMap(([id, entry]) =>
    entry.tags.some(isExcluded) ? id : [],
  );
  return { ...config, exclude: { ...config.exclude, ids: [...ids, ...curated] } };
}
