import type { Command } from 'commander';
import type { Session } from '../../archive/archive.ts';
import { groupBy } from '../../util/collections.ts';
import { plural, shortId } from '../../util/format.ts';
import { cleanText, shorten } from '../../util/text.ts';
import { jsonOption, limitOption, withFilterOptions, type FilterFlags } from '../filters.ts';
import { addCommand } from '../options.ts';
import { withArchive } from '../run.ts';
import { print } from '../terminal.ts';

/** Of each column before the title. A longer cell pushes only its own row along. */
const WIDEST = [8, 10, 24, 40];

/** Each id as a prefix that other commands take, unless another session shares that. */
function shortIds(ids: string[]): Map<string, string> {
  const groups = groupBy(ids, (id) => shortId(id).toLowerCase());
  return new Map(
    [...groups.values()].flatMap((group) =>
      group.map((id) => [id, group.length > 1 ? id : shortId(id)]),
    ),
  );
}

function printTable(sessions: Session[], ids: Map<string, string>): void {
  const rows = sessions.map(({ id, startedAt, author, directory, title }) =>
    [ids.get(id), startedAt?.slice(0, 10), author, directory, title].map((cell) =>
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
    .action((flags: FilterFlags & { limit?: number }) =>
      withArchive(flags, async (archive, { workspace }) => {
        if (flags.json) {
          const { filteredCatalogue } = await import('../../pipeline/query/answers.ts');
          print(JSON.stringify(filteredCatalogue(workspace, archive, flags, flags.limit), null, 2));
          return;
        }
        const { Selection } = await import('../../archive/selection.ts');
        const sessions = new Selection(flags).sessionsOf(archive).slice(0, flags.limit);
        printTable(sessions, shortIds([...archive.sessions.keys()]));
        if (sessions.length === 0)
          console.error(
            `No session passes these filters. The archive has ${plural(archive.sessions.size, 'session')}.`,
          );
      }),
    );
}
