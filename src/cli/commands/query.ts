import { styleText } from 'node:util';
import { Option, type Command } from 'commander';
import type { Session } from '../../archive/archive.ts';
import type { FamilyFormat } from '../../pipeline/query/answers.ts';
import type { Found } from '../../pipeline/query/search.ts';
import { bySubject, ORDERS, type Order } from '../../search/hits.ts';
import { parseQuery, QUERY_ADVICE } from '../../search/match.ts';
import type { RankedHit } from '../../search/run.ts';
import { groupBy } from '../../util/collections.ts';
import { dayOf } from '../../util/days.ts';
import { formatDate, formatNumber, plural, shortId } from '../../util/format.ts';
import { cleanText, shorten } from '../../util/text.ts';
import {
  addCommand,
  jsonOption,
  limitOption,
  withFilterOptions,
  type FilterFlags,
  type RootFlags,
} from '../options.ts';
import { withArchive } from '../run.ts';
import { print, printAside, printJson, printJsonText } from '../terminal.ts';

/** The widest that each column before the title is padded. A longer cell shifts only its row. */
const WIDEST = [36, 10, 24, 40];

async function printTable(sessions: Session[], allIds: Iterable<string>): Promise<void> {
  const { codingAgent } = await import('../../sources/agents.ts');
  // An id is shown as a prefix that other commands accept, unless another session shares it.
  const prefixOf = (id: string) => shortId(id).toLowerCase();
  const byPrefix = groupBy(allIds, prefixOf);
  const shownId = (id: string, source: string) =>
    byPrefix.get(prefixOf(id))?.length === 1 && !codingAgent(source) ? shortId(id) : id;
  const rows = sessions.map(({ id, source, startedAt, author, directory, title }) =>
    [shownId(id, source), startedAt && dayOf(startedAt), author, directory, title].map((cell) =>
      shorten(cleanText(cell ?? '-'), 100),
    ),
  );
  const widths = WIDEST.map((widest, at) =>
    Math.min(
      widest,
      rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0),
    ),
  );
  for (const row of rows) print(row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join('  '));
}

export function addList(program: Command): void {
  const command = addCommand(
    program,
    'list',
    'list sessions, the newest first',
    'stemma list --directory . --since "2 weeks ago"',
  );
  withFilterOptions(command)
    .addOption(limitOption('sessions'))
    .addOption(jsonOption())
    .action((flags: FilterFlags & { limit?: number; json?: boolean }) =>
      withArchive(flags, async (archive, { workspace }) => {
        const { Selection } = await import('../../archive/selection.ts');
        const { whyNoSession } = await import('../../pipeline/query/no-match.ts');
        const whyNone = whyNoSession(archive, flags);
        if (whyNone) printAside(whyNone);
        const sessions = new Selection(flags).sessionsOf(archive).slice(0, flags.limit);
        if (flags.json) {
          const { isCatalogued } = await import('../../emit/catalogue.ts');
          const { filteredCatalogue } = await import('../../pipeline/query/answers.ts');
          printJson(filteredCatalogue(workspace, archive, flags, flags.limit));
          const omitted = sessions.filter((session) => !isCatalogued(session)).length;
          if (omitted > 0)
            printAside(
              `The JSON leaves out ${formatNumber(omitted)} of the ${plural(sessions.length, 'session')} that \`list\` and the site show: those that hold only subagents or memory files.`,
            );
          return;
        }
        await printTable(sessions, archive.sessions.keys());
      }),
    );
}

interface SearchFlags extends FilterFlags {
  order: Order;
  limit: number;
  json?: boolean;
}

function bold(text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText('bold', text) : text;
}

function printHits(hits: RankedHit[], link: (route: string) => string): void {
  for (const [{ title, author, directory }, own] of bySubject(hits)) {
    print(bold(shorten(title, 100)));
    print([author, directory].filter(Boolean).join(' · '));
    for (const { label, time, excerpt, href, missing } of own) {
      const line = excerpt.map(({ text, isMarked }) => (isMarked ? bold(text) : text)).join('');
      const lacks = missing.length > 0 ? `, without ${missing.join(', ')}` : '';
      print(`\n  ${label}, ${formatDate(time)}${lacks}: ${line}\n  ${link(href)}`);
    }
    print('');
  }
}

/** As on the search page, a match is a ranked result. `total` counts only the exact ones among them. */
function describeCount({ best, total, hasMore }: Found): string {
  if (!hasMore) return `${plural(best.length, 'match', 'matches')}.`;
  const least = formatNumber(Math.max(total, best.length + 1));
  return `At least ${least} matches; the first ${formatNumber(best.length)} shown. Raise --limit for more.`;
}

export function addSearch(program: Command): void {
  const command = addCommand(
    program,
    'search <words...>',
    'find messages, notes, artefacts and commits, and print excerpts with their addresses',
    `stemma search '"still night"' threshold --directory . --since "2 weeks ago"`,
  );
  withFilterOptions(command)
    .addOption(
      new Option('--order <order>', 'which come first').choices(ORDERS).default('relevance'),
    )
    .addOption(limitOption('matches').default(20))
    .addOption(jsonOption())
    .action((typed: string[], flags: SearchFlags) => {
      const words = typed.join(' ');
      if (parseQuery(words).length === 0) command.error(`error: ${QUERY_ADVICE}`);
      return withArchive(flags, async (archive, run) => {
        const { searchStore } = await import('../../pipeline/query/search.ts');
        const { linker } = await import('../../pipeline/address.ts');
        const { listedBest, listedHits } = await import('../../pipeline/query/listed-hits.ts');
        const { describeCorrections } = await import('../../search/run.ts');
        const found = await searchStore(run, archive, { ...flags, words });
        const { hits, total, best, corrections, whyNone } = found;
        run.reporter.clear();
        if (whyNone) printAside(whyNone);
        if (flags.json) {
          const lists = {
            hits: listedHits(run.workspace, hits),
            best: listedBest(run.workspace, best),
          };
          printJson({ total, ...lists, corrections });
        } else if (!whyNone) {
          if (corrections.length > 0) printAside(describeCorrections(corrections));
          printHits(best, linker(run.workspace));
          printAside(describeCount(found));
        }
      });
    });
}

const FORMATS: FamilyFormat[] = ['text', 'mermaid', 'dot', 'json'];

export function addLineage(program: Command): void {
  addCommand(
    program,
    'lineage <id>',
    "print a session's family tree",
    'stemma lineage 77fb2c0a --format dot',
  )
    .addOption(new Option('--format <format>', 'how to print it').choices(FORMATS).default('text'))
    .addOption(jsonOption().conflicts('format'))
    .action((typed: string, flags: RootFlags & { json?: boolean; format: FamilyFormat }) =>
      withArchive(flags, async (archive, { workspace }) => {
        const { describeFamily } = await import('../../pipeline/query/answers.ts');
        const format = flags.json ? 'json' : flags.format;
        (format === 'json' ? printJsonText : print)(
          describeFamily(workspace, archive, typed, format),
        );
      }),
    );
}
