import type { Command } from 'commander';
import { addCommand, portOption, withSiteOptions, type SourceFlags } from '../options.ts';
import { withRun } from '../run.ts';
import { print, printError } from '../terminal.ts';

function onChange(fault: string | undefined): void {
  if (fault === undefined) print('Updated the notes.');
  else printError(fault, 'The last good pages are served until this is mended.');
}

export function addDev(program: Command): void {
  const summary = 'serve the site to this machine, and reload it as notes are edited';
  withSiteOptions(addCommand(program, 'dev', summary, 'stemma dev --no-ingest'))
    .addOption(portOption())
    .action(async (flags: SourceFlags & { ingest: boolean; port: number }) => {
      const { develop } = await import('../../pipeline/serve/dev.ts');
      const address = await withRun(flags, (run) =>
        develop(run, { ...flags, sources: flags.source ?? [], onChange }),
      );
      print(`Serving ${address} (Ctrl-C stops it)`);
    });
}
