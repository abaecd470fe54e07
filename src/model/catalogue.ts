import { z } from 'zod';

const amount = z.number().nonnegative();
const usage = z.object({ input: amount, output: amount, cacheRead: amount, cacheWrite: amount });

const parent = z.object({
  id: z.string(),
  kind: z.enum(['fork', 'continuation', 'handoff']),
  evidence: z.enum(['recorded', 'inferred']),
  directionKnown: z.boolean(),
  forkPoint: z.string().nullable(),
});

const session = {
  id: z.string(),
  title: z.string(),
  author: z.string(),
  directory: z.string().nullable(),
  startedAt: z.iso.datetime().nullable(),
  endedAt: z.iso.datetime().nullable(),
  prompts: amount,
  models: z.array(z.string()),
  tags: z.array(z.string()),
  usage: usage.nullable(),
  rewinds: amount,
  parent: parent.nullable(),
  source: z.string(),
};

/** `/sessions.json`. Keys that are not listed here are left out of it. */
export const catalogueSchema = z.object({
  version: z.literal(1),
  usage,
  sessions: z.array(z.object({ ...session, url: z.string() })),
});

/** The frontmatter of a session's first MDX file. */
export const sessionFrontmatter = z.object({
  ...session,
  branch: z.string().nullable(),
  versions: z.array(z.string()),
  replies: amount,
  toolCalls: amount,
  subagents: amount,
  pages: amount,
});

/** The frontmatter of a session's further pages and of its subagents' pages. */
export const partFrontmatter = z.object({
  session: z.string(),
  agent: z.string().optional(),
  title: z.string(),
  page: amount,
});

export const directoryFrontmatter = z.object({
  directory: z.string(),
  sessions: amount,
  page: amount,
});

export type Parent = z.infer<typeof parent>;
export type SessionEntry = z.infer<typeof sessionFrontmatter>;
export type Catalogue = z.infer<typeof catalogueSchema>;
