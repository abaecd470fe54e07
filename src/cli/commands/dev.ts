import type { Command } from 'commander';
import { addCommand, portOption, withRun, withSiteOptions, type SourceFlags } from '../options.ts';
import { print } from '../terminal.ts';

export function addDev(program: Command): void {
  const summary = "serve the site to this machine, and reload it as the site's code changes";
  withSiteOptions(addCommand(program, 'dev', summary, 'stemma dev --no-ingest'))
    .addOption(portOption())
    .action(async (flags: SourceFlags & { ingest: boolean; port: number }) => {
      const { develop } = await import('../../pipeline/dev.ts');
      const address = await withRun(flags, (run) =>
        develop(run, { ...flags, sources: flags.source ?? [] }),
      );
      print(`Serving ${address} (Ctrl-C stops it)`);
    });
}
