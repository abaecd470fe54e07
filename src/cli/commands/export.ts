import { statSync } from 'node:fs';
import { join } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { BRIEF_BYTES } from '../../model/downloads.ts';
import { StemmaError } from '../../util/errors.ts';
import { withHome } from '../../util/files.ts';
import { formatNumber, plural } from '../../util/format.ts';
import { addCommand, FILTER_NAMES, withFilterOptions, type FilterFlags } from '../options.ts';
import { withArchive } from '../run.ts';
import { print, printAside } from '../terminal.ts';

interface ExportFlags extends FilterFlags {
  out?: string;
  tools: boolean;
  thinking: boolean;
  html?: boolean;
  from?: string;
  to?: string;
  brief?: boolean;
  maxSize?: number;
  all?: boolean;
  sqlite?: string;
}

function parseSize(text: string): number {
  const [, digits, thousands] = /^(\d{1,9})(kb?)?$/i.exec(text) ?? [];
  const bytes = Number(digits) * (thousands ? 1000 : 1);
  if (bytes >= BRIEF_BYTES.least) return bytes;
  throw new InvalidArgumentError(`Give ${BRIEF_BYTES.least} bytes or more, as in 4000 or 4k.`);
}

/** What is wrong with this mix of flags, beyond the pairs that Commander knows to conflict. */
function usageError(id: string | undefined, flags: ExportFlags): string | undefined {
  const isWhole = flags.all ?? flags.sqlite !== undefined;
  const filter = FILTER_NAMES.find((name) => flags[name] !== undefined);
  const forOne = (['brief', 'html', 'from', 'to'] as const).find((name) => name in flags);
  if (id === undefined && forOne) return `--${forOne} needs a session's id`;
  if (id?.includes('#') && flags.brief) return '--brief takes a whole session, and no message';
  if (id?.includes('#') && (flags.from ?? flags.to) !== undefined)
    return 'give either ID#UUID or --from and --to';
  if (id === undefined && !isWhole) return "give a session's id, --all or --sqlite";
  if (id !== undefined && isWhole) return `${flags.all ? '--all' : '--sqlite'} takes no id`;
  if (flags.out === '' || flags.sqlite === '') return 'the path to write to is empty';
  if (flags.all && flags.out === undefined) return '--all needs --out, the folder to write';
  if (filter && !flags.all)
    return `--${filter === 'source' ? 'agent or --source' : filter} goes only with --all`;
  if (flags.maxSize !== undefined && !flags.brief) return '--max-size goes only with --brief';
  return undefined;
}

function refuseFolder(path: string | undefined, example: string): void {
  if (path === undefined || !statSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  throw new StemmaError(`Cannot write ${path}: it is a folder.`, {
    hint: `Give the path of a file, such as ${join(path, example)}.`,
  });
}

export function addExport(program: Command): void {
  const command = addCommand(
    program,
    'export [id]',
    'write a session or a part of it as Markdown or HTML, a hand-off, or the whole archive',
    [
      'stemma export 77fb2c0a --no-tools --out frost.md',
      'stemma export 77fb2c0a --html --out frost.html',
      "stemma export '77fb2c0a#fdc9a73a' --html --out one-exchange.html",
      'stemma export 77fb2c0a --brief --out CONTEXT.md',
      'stemma export --all --out vault --since 2026-03',
      'stemma export --sqlite archive.db',
    ].join('\n  '),
  )
    .option(
      '--out <path>',
      'the file to write, with its images beside it (default: standard output); for --all, the folder',
      withHome,
    )
    .option('--html', 'write one page that holds everything it shows, instead of Markdown')
    .option('--from <uuid>', 'start at this message')
    .option('--to <uuid>', 'end with this message')
    .option('--no-tools', 'leave out tool calls and subagents')
    .option('--no-thinking', 'leave out thinking')
    .addOption(
      new Option('--brief', 'write a hand-off for a new session').conflicts([
        'all',
        'sqlite',
        'html',
        'from',
        'to',
        'tools',
        'thinking',
      ]),
    )
    .option(
      '--max-size <bytes>',
      `the most that a hand-off may be (default: ${formatNumber(BRIEF_BYTES.usual)})`,
      parseSize,
    )
    .addOption(
      new Option('--sqlite <file>', 'write the archive as an SQLite database')
        .argParser(withHome)
        .conflicts(['all', 'out', 'tools', 'thinking']),
    )
    .option('--all', 'write every session that passes the filters, as an Obsidian vault');
  withFilterOptions(command).action((id: string | undefined, flags: ExportFlags) => {
    const fault = usageError(id, flags);
    if (fault !== undefined) command.error(`error: ${fault}`);
    refuseFolder(flags.sqlite, 'archive.db');
    if (!flags.all) refuseFolder(flags.out, flags.html ? 'session.html' : 'session.md');
    return withArchive(flags, async (archive, run) => {
      const { sqlite, out } = flags;
      const report = (what: string, path: string) => {
        run.reporter.clear();
        print(`Exported ${what} to ${path}.`);
      };
      if (id !== undefined) {
        const { exportSession } = await import('../../pipeline/export/session.ts');
        const briefBytes = flags.brief ? (flags.maxSize ?? BRIEF_BYTES.usual) : undefined;
        const text = await exportSession(run.workspace, archive, id, { ...flags, briefBytes, out });
        if (out === undefined) process.stdout.write(text);
        else report(id, out);
      } else if (sqlite !== undefined) {
        const { exportSqlite } = await import('../../pipeline/export/sqlite.ts');
        exportSqlite(run, archive, sqlite);
        report(plural(archive.sessions.size, 'session'), sqlite);
      } else if (out !== undefined) {
        const { exportVault } = await import('../../pipeline/export/vault.ts');
        const { whyNoSession } = await import('../../pipeline/query/no-match.ts');
        const whyNone = whyNoSession(archive, flags);
        if (whyNone) printAside(whyNone);
        report(plural(exportVault(run, archive, out, flags), 'session'), out);
      }
    });
  });
}
