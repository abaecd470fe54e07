import type { Command } from 'commander';
import { addCommand, outOption, portOption, type RootFlags } from '../options.ts';
import { withRun } from '../run.ts';
import { print } from '../terminal.ts';

export function addPreview(program: Command): void {
  addCommand(
    program,
    'preview',
    'serve the built site to this machine',
    'stemma preview --port 8080',
  )
    .addOption(outOption())
    .addOption(portOption())
    .action((flags: RootFlags & { out?: string; port: number }) =>
      withRun(flags, async ({ workspace }) => {
        const { outputPath } = await import('../../pipeline/workspace.ts');
        const { preview } = await import('../../pipeline/serve/preview.ts');
        print(
          `Serving ${await preview(outputPath(workspace, flags.out), flags.port)} (Ctrl-C stops it)`,
        );
      }),
    );
}
