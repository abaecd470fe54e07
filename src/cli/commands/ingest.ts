import type { Command } from 'commander';
import { addCommand, withRun, withSourceOptions, type SourceFlags } from '../options.ts';
import { commandLine, ingestRows, printSummary } from '../summary.ts';
import { print } from '../terminal.ts';

export function addIngest(program: Command): void {
  const example = 'stemma ingest --source ~/.claude --author "Ana"';
  withSourceOptions(
    addCommand(program, 'ingest', 'update the store, and build nothing', example),
  ).action((flags: SourceFlags) =>
    withRun(flags, async (run) => {
      const { ingest } = await import('../../pipeline/ingest.ts');
      const report = await ingest(run, { ...flags, sources: flags.source ?? [] });
      run.reporter.clear();
      printSummary(ingestRows(report, run.reporter.warnings));
      if (report.stamps.size > 0) print(`\nNext: ${commandLine('build', flags, '--no-ingest')}`);
      else
        print(
          `\nNo sessions were found. Next: ${commandLine('ingest', flags, '--source', 'PATH')}`,
        );
    }),
  );
}
