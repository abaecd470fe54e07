import { z } from 'zod';
import { isTimeZone } from '../util/days.ts';
import { parsePeriod } from '../util/periods.ts';
import { themeKeys } from './theme.ts';

function compiles(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern));
  } catch {
    return false;
  }
}

const textList = z.array(z.string().trim().min(1)).default([]);

const redact = z.strictObject({
  emails: z.boolean().default(true).describe('Redact e-mail addresses.'),
  words: textList.describe('Words and names to redact, in any case.'),
  patterns: z
    .array(z.string().min(1).refine(compiles, 'is not a valid regular expression'))
    .default([])
    .describe('Regular expressions to redact.'),
  allow: textList.describe('Exact text that is never redacted.'),
  secretsFrom: textList.describe('Env files, whose values are redacted wherever they appear.'),
  suspects: z
    .boolean()
    .default(false)
    .describe('Redact every value that `stemma review` would list as a suspect.'),
  thinking: z.boolean().default(false).describe("Leave the assistant's thinking out of the store."),
  toolOutput: z.boolean().default(false).describe('Leave what tools returned out of the store.'),
  images: z
    .boolean()
    .default(false)
    .describe('Leave images, which cannot be scanned, out of the store.'),
});

const search = z.strictObject({
  splitAboveMegabytes: z
    .number()
    .positive()
    .default(8)
    .describe(
      'The most indexed text in one part of the index. With less, builds need less memory, and searches download more.',
    ),
  thinking: z.boolean().default(false).describe("Index the assistant's thinking."),
  toolOutput: z.boolean().default(false).describe('Index what tools read, wrote and printed.'),
});

const rate = z.number().nonnegative();
const rates = z.strictObject({
  input: rate,
  output: rate,
  cacheRead: rate,
  cacheWrite: rate,
  cacheWrite1h: rate.optional().describe('For one-hour cache writes. Defaults to cacheWrite.'),
});
const price = rates.extend({
  fast: rates.optional().describe('The prices at fast speed. Default to the standard ones.'),
});

const budgets = z.strictObject({
  tokens: z.number().positive().optional().describe('Tokens of all kinds, in one session.'),
  toolCalls: z.number().positive().optional().describe('Tool calls in one session.'),
});

const artefacts = z.strictObject({
  extensions: z
    .array(z.string().trim().min(1))
    .default(['md', 'mdx', 'markdown', 'txt', 'mmd', 'mermaid'])
    .describe('The kinds of file that get a page, by extension. "*" means all.'),
  memory: z.boolean().default(false).describe("Store and publish each project's memory files."),
});

export const LINK_VALUES = ['id', 'author', 'directory', 'branch', 'startedAt', 'endedAt'] as const;

const link = z.strictObject({
  label: z.string().trim().min(1),
  url: z
    .string()
    .regex(/^https?:\/\/[^\s/{}]+\/\S*$/, 'is not an address such as https://example.org/{id}')
    .refine(
      (url) =>
        !/[{}]/.test(LINK_VALUES.reduce((rest, name) => rest.replaceAll(`{${name}}`, ''), url)),
      `may hold only ${LINK_VALUES.map((name) => `{${name}}`).join(', ')} in braces`,
    ),
});

const period = z
  .string()
  .refine(
    (text) => /^\d{4}/.test(text) && parsePeriod(text),
    'is not a date such as 2026-03-01 or 2026-03',
  );

const sessionRules = z.strictObject({
  directories: z
    .array(
      z
        .string()
        .trim()
        .regex(
          /^(?:~|\/|[A-Za-z]:|\\\\)[^*]*$/,
          'is not a whole path such as ~/work/shop. It covers all below it, and takes no *',
        ),
    )
    .default([])
    .describe('Launch directories, with all below them.'),
  ids: textList.describe('Session ids, or their starts.'),
  tags: textList.describe('Tags.'),
  since: period.optional().describe('Sessions that started on or after this date.'),
  until: period.optional().describe('Sessions that started on or before this date.'),
});

/** `stemma.config.json`. docs/configuration.md describes each key. */
export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  title: z.string().min(1).default('Stemma').describe("The archive's name, on every page."),
  ...themeKeys,
  author: z.string().min(1).optional().describe('Who ingests. Defaults to the git user name.'),
  sources: textList.describe("Where sessions are read from. Defaults to the agents' own folders."),
  agents: textList.describe('The coding agents whose sessions are read. Defaults to claude-code.'),
  out: z.string().min(1).default('dist').describe('The folder that the site is built into.'),
  base: z.string().optional().describe('The path that the site is served under.'),
  site: z
    .url({
      protocol: /^https?$/,
      error: 'is not a whole address such as https://archive.example.org',
    })
    .optional()
    .describe("The site's public address."),
  noindex: z.boolean().default(true).describe('Ask search engines to leave the pages out.'),
  lock: z
    .boolean()
    .optional()
    .describe('Encrypt the site with the passphrase in STEMMA_PASSPHRASE.'),
  timeZone: z
    .string()
    .refine(isTimeZone, 'is not the name of a time zone, such as Europe/Berlin or UTC')
    .default('UTC')
    .describe('The time zone of pages and filters.'),
  include: sessionRules
    .prefault({})
    .describe('Store only sessions that meet every rule given here.'),
  exclude: sessionRules.prefault({}).describe('Store no session that meets any rule given here.'),
  redact: redact.prefault({}),
  search: search.prefault({}),
  directories: z
    .record(z.string().trim().min(1), textList)
    .default({})
    .describe('Names for directories, each with the paths that it stands for.'),
  prices: z
    .record(z.string(), price)
    .default({})
    .describe("Prices for a million tokens, by the start of a model's name."),
  currency: z
    .string()
    .regex(/^[A-Z]{3}$/, 'is not a code such as USD or EUR')
    .default('USD')
    .describe("The prices' currency."),
  budgets: budgets.prefault({}),
  links: z.array(link).default([]).describe('Links from each session to other systems.'),
  artefacts: artefacts.prefault({}),
  notes: z.string().min(1).optional().describe('The folder of notes. Defaults to content/notes.'),
  publishNotes: z
    .enum(['all', 'marked'])
    .default('all')
    .describe('With "marked", only notes that have `publish: true` are published.'),
});

export type Config = z.infer<typeof configSchema>;
export type SessionRules = Config['include'];
export type SearchOptions = Config['search'];
export type RedactionOptions = Config['redact'] & {
  /** Exact values to redact, from env files and from a review. They are never written down. */
  secrets: { value: string; kind: 'env' | 'reviewed' }[];
};
