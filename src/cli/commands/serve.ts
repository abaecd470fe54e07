import type { Command } from 'commander';
import type { Subject } from '../../pipeline/serve/dev.ts';
import type { StemmaError } from '../../util/errors.ts';
import {
  addCommand,
  outOption,
  portOption,
  requireRoot,
  withSiteOptions,
  type RootFlags,
  type SourceFlags,
} from '../options.ts';
import { withExistingRoot, withRun } from '../run.ts';
import { print, printError } from '../terminal.ts';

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
      withExistingRoot(flags, async ({ workspace }) => {
        const { outputPath } = await import('../../pipeline/workspace.ts');
        const { preview } = await import('../../pipeline/serve/preview.ts');
        print(
          `Serving ${await preview(outputPath(workspace, flags.out), flags.port)} (Ctrl-C stops it)`,
        );
      }),
    );
}

function onChange(subject: Subject, fault: string | undefined): void {
  if (fault === undefined) print(`Updated the ${subject}.`);
  else if (subject !== 'sessions')
    printError(fault, 'The last good pages are served until this is mended.');
  else
    printError(
      fault,
      'The old pages may hold withdrawn text, so they are gone. Mend this, and start the server again.',
    );
}

function onLoss({ message, hint }: StemmaError): void {
  printError(message, hint);
  process.exit(1);
}

export function addDev(program: Command): void {
  const summary = 'serve the site to this machine, and reload it as notes and curation are edited';
  withSiteOptions(addCommand(program, 'dev', summary, 'stemma dev --no-ingest'))
    .addOption(portOption())
    .action(async (flags: SourceFlags & { ingest: boolean; port: number }) => {
      const { develop } = await import('../../pipeline/serve/dev.ts');
      const address = await withRun(flags, (run) =>
        develop(run, { ...flags, sources: flags.source ?? [], onChange, onLoss }),
      );
      print(`Serving ${address} (Ctrl-C stops it)`);
    });
}

export function addMcp(program: Command): void {
  addCommand(
    program,
    'mcp',
    'let an agent search and read the archive, as an MCP server on standard input and output',
    'claude mcp add --scope user stemma -- node /path/to/stemma/scripts/stemma.mjs mcp --root /path/to/archive',
  ).action(async ({ root }: RootFlags) => {
    // The server starts on an empty archive, so a mistyped root has to be refused first.
    requireRoot(root);
    const { serve } = await import('../mcp/server.ts');
    serve(root, program.version() ?? '');
  });
}
