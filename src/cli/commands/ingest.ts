import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import type { DryRunEntry } from '../../pipeline/ingest/dry-run.ts';
import { compare } from '../../util/collections.ts';
import { StemmaError } from '../../util/errors.ts';
import { packageRoot } from '../../util/package.ts';
import { quotePath } from '../../util/paths.ts';
import { commandLine } from '../command-line.ts';
import {
  addCommand,
  authorOption,
  withSourceOptions,
  type RootFlags,
  type SourceFlags,
} from '../options.ts';
import { withRun } from '../run.ts';
import { ingestLines, print, printSummary } from '../terminal.ts';

const EFFECTS: Record<DryRunEntry['effect'], string> = {
  add: 'Would add',
  update: 'Would update',
  exclude: 'Excluded by the config',
  withdrawn: 'Withdrawn',
  keep: 'Stored already',
};

function printDryRun(sessions: DryRunEntry[]): void {
  for (const [effect, heading] of Object.entries(EFFECTS)) {
    const own = sessions.filter((session) => session.effect === effect);
    if (own.length > 0 || effect === 'add') print(`${heading}: ${own.length}`);
    if (effect === 'keep') continue;
    own.sort((a, b) => compare(a.directory ?? '', b.directory ?? ''));
    for (const { id, directory, title } of own)
      print(`  ${[id, directory, title].filter(Boolean).join('  ')}`);
  }
  print('\nNothing was written.');
}

export function addIngest(program: Command): void {
  const example = 'stemma ingest --source ~/.claude --author "Ana" --dry-run';
  withSourceOptions(addCommand(program, 'ingest', 'update the store, and build nothing', example))
    .option('--dry-run', 'list what would be stored, and write nothing')
    .action((flags: SourceFlags & { dryRun?: boolean }) =>
      withRun(flags, async (run) => {
        const options = { ...flags, sources: flags.source ?? [] };
        if (flags.dryRun) {
          const { dryRun } = await import('../../pipeline/ingest/dry-run.ts');
          const sessions = await dryRun(run, options);
          run.reporter.clear();
          printDryRun(sessions);
          return;
        }
        const { ingest } = await import('../../pipeline/ingest/ingest.ts');
        const report = await ingest(run, options);
        run.reporter.clear();
        printSummary(ingestLines(report, run.reporter.warnings));
        const isEmpty = report.fingerprints.size + report.excluded === 0;
        const next = isEmpty
          ? commandLine('ingest', flags, '--source', 'PATH')
          : commandLine('build', flags, '--no-ingest');
        print(`\n${isEmpty ? 'No sessions were found. ' : ''}Next: ${next}`);
      }),
    );
}

interface HookFlags extends RootFlags {
  author?: string;
  print?: boolean;
}

/** The longest timeout allowed. With none set, all SessionEnd hooks share 1.5 seconds. */
const TIMEOUT_SECONDS = 60;

/** A hook runs in the session's directory, and with a PATH that may hold neither Node nor Stemma. */
function settingsFor({ root, author }: HookFlags): object {
  const script = join(packageRoot, 'scripts', 'stemma.mjs');
  const command = [
    ...[process.execPath, script].map(quotePath),
    `hook --root ${quotePath(resolve(root))}`,
    ...(author === undefined ? [] : [`--author '${author.replaceAll("'", "'\\''")}'`]),
  ].join(' ');
  return {
    hooks: { SessionEnd: [{ hooks: [{ type: 'command', command, timeout: TIMEOUT_SECONDS }] }] },
  };
}

export function addHook(program: Command): void {
  const summary = "store a session as it ends, from Claude Code's SessionEnd hook";
  addCommand(program, 'hook', summary, 'stemma hook --print --root ~/team-archive')
    .option('--print', 'print the settings that make Claude Code run this')
    .addOption(authorOption())
    .action((flags: HookFlags) =>
      withRun(flags, async (run) => {
        if (flags.print) {
          print(JSON.stringify(settingsFor(flags), null, 2));
          process.stderr.write(
            "\nMerge this into a project's .claude/settings.local.json to keep that project's sessions,\nor into ~/.claude/settings.json to keep every session.\n",
          );
          return;
        }
        const { HOOK_HINT, storeEndedSession } = await import('../../pipeline/ingest/hook.ts');
        if (process.stdin.isTTY) throw new StemmaError('There is no input.', { hint: HOOK_HINT });
        const outcomes = await storeEndedSession(run, await text(process.stdin), flags.author);
        for (const [id, outcome] of outcomes) print(`Session ${id}: ${outcome}.`);
        if (outcomes.length === 0) print('Nothing was stored: the session is empty or left out.');
      }),
    );
}
