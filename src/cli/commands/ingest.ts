import type { Command } from 'commander';
import type { DryRunEntry } from '../../pipeline/ingest/dry-run.ts';
import { compare } from '../../util/collections.ts';
import { commandLine } from '../command-line.ts';
import { addCommand, rewriteOption, withSourceOptions, type SourceFlags } from '../options.ts';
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
    .addOption(rewriteOption())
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
        const isEmpty = report.digests.size + report.excluded === 0;
        const next = isEmpty
          ? commandLine('ingest', flags, '--source', 'PATH')
          : commandLine('build', flags, '--no-ingest');
        print(`\n${isEmpty ? 'No sessions were found. ' : ''}Next: ${next}`);
      }),
    );
}
