import { Option, type Command } from 'commander';
import type { Status } from '../../pipeline/sync/status.ts';
import { formatDate, formatNumber, plural } from '../../util/format.ts';
import { commandLine, sourceWords } from '../command-line.ts';
import {
  addCommand,
  jsonOption,
  rewriteOption,
  withSourceOptions,
  type SourceFlags,
} from '../options.ts';
import { withExistingRoot } from '../run.ts';
import { ingestLines, print, printJson, printRows, printSummary } from '../terminal.ts';
import { holdReview } from './review.ts';

interface SyncFlags extends SourceFlags {
  review?: boolean;
}

/** Opens the archive anew, since a pull or a review may have changed its settings. */
function syncOnce(flags: SyncFlags): Promise<void> {
  return withExistingRoot(flags, async (run) => {
    const { sync } = await import('../../pipeline/sync/sync.ts');
    const show = (rows: Parameters<typeof printRows>[0]) => {
      run.reporter.clear();
      printRows(rows);
    };
    await sync(run, {
      ...flags,
      sources: flags.source ?? [],
      onIngest: (report) => show(ingestLines(report, run.reporter.warnings)),
      onStep: (label, what) => show([[label, what]]),
    });
    printSummary([]);
  });
}

async function syncWithReview(flags: SyncFlags): Promise<void> {
  try {
    await syncOnce(flags);
  } catch (error) {
    const { Unreviewed } = await import('../../pipeline/sync/sync.ts');
    if (!(error instanceof Unreviewed)) throw error;
    const { Pending } = await import('../../pipeline/review/pending.ts');
    await withExistingRoot(flags, async (run) => holdReview(run, await Pending.read(run), flags));
    // This stops by itself at what is still undecided, or has come in meanwhile.
    await syncOnce(flags);
  }
}

export function addSync(program: Command): void {
  const summary = 'pull, ingest, audit, commit the store and push';
  withSourceOptions(
    addCommand(program, 'sync', summary, 'stemma sync --review --root ~/team-archive'),
  )
    .addOption(
      new Option('--review', 'open the review if anything needs one, and go on after it').conflicts(
        'yes',
      ),
    )
    .option('--yes', 'commit and push what has not been reviewed too')
    .addOption(rewriteOption())
    .action((flags: SyncFlags) => (flags.review ? syncWithReview(flags) : syncOnce(flags)));
}

const LISTED = 20;

function nextCommand({ unstored, unreviewed, unpushed, upstream }: Status, flags: SourceFlags) {
  const reading = (name: string, ...more: string[]) =>
    commandLine(name, flags, ...more, ...sourceWords(flags));
  if (upstream === null) {
    if (unstored.length > 0) return reading('ingest');
    return unreviewed ? commandLine('review', flags) : undefined;
  }
  if (unstored.length > 0 || unreviewed) return reading('sync', '--review');
  return unpushed.length > 0 ? reading('sync') : undefined;
}

function printStatus(status: Status, flags: SourceFlags): void {
  const { unstored, unreviewed, unpushed, upstream, otherAgents } = status;
  const expiring = unstored.filter(({ deletedAt }) => deletedAt !== null);
  const count = (amount: number) => (amount > 0 ? plural(amount, 'session') : 'nothing');
  const list = (sessions: Status['unstored'], withDate: boolean) => {
    for (const { id, directory, title, deletedAt } of sessions.slice(0, LISTED))
      print(
        `  ${[withDate && formatDate(deletedAt), id, directory, title].filter(Boolean).join('  ')}`,
      );
    if (sessions.length > LISTED) print(`  and ${formatNumber(sessions.length - LISTED)} more`);
  };
  printRows([
    [
      'New',
      `${count(unstored.length)}${unstored.length > 0 ? ', not stored yet or gone on since' : ''}`,
    ],
  ]);
  list(unstored, false);
  printRows([
    ['Unreviewed', unreviewed || 'nothing'],
    [
      'Unpushed',
      `${count(unpushed.length)}${upstream === null ? '; there is no remote to push to' : ''}`,
    ],
    [
      'Expiring',
      expiring.length > 0 &&
        `Claude Code may delete ${plural(expiring.length, 'new session')} within a week`,
    ],
  ]);
  list(expiring, true);
  const others = otherAgents.join(', ');
  printRows([
    [
      'Not read',
      others && `${others}; name them under "agents" in the config to store their sessions`,
    ],
  ]);
  const next = nextCommand(status, flags);
  if (next) print(`\nNext: ${next}`);
}

export function addStatus(program: Command): void {
  const summary = 'say what is new, unreviewed, unpushed, or soon to be deleted by Claude Code';
  withSourceOptions(addCommand(program, 'status', summary, 'stemma status --root ~/team-archive'))
    .addOption(jsonOption())
    .action((flags: SourceFlags & { json?: boolean }) =>
      withExistingRoot(flags, async (run) => {
        const { statusOf } = await import('../../pipeline/sync/status.ts');
        const status = await statusOf(run, { ...flags, sources: flags.source ?? [] });
        run.reporter.clear();
        if (flags.json) printJson(status);
        else printStatus(status, flags);
      }),
    );
}
