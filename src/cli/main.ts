import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, CommanderError } from 'commander';
import { errorMessage, explain } from '../model/errors.ts';
import { packageRoot } from '../model/package.ts';
import { addAudit } from './commands/audit.ts';
import { addBuild } from './commands/build.ts';
import { addDev } from './commands/dev.ts';
import { addExport } from './commands/export.ts';
import { addHook } from './commands/hook.ts';
import { addIngest } from './commands/ingest.ts';
import { addInit } from './commands/init.ts';
import { addLineage } from './commands/lineage.ts';
import { addList } from './commands/list.ts';
import { addMcp } from './commands/mcp.ts';
import { addPreview } from './commands/preview.ts';
import { addRemove } from './commands/remove.ts';
import { addSearch } from './commands/search.ts';
import { printError } from './terminal.ts';

const { version, description } = JSON.parse(
  readFileSync(join(packageRoot, 'package.json'), 'utf8'),
) as {
  version: string;
  description: string;
};

const program = new Command('stemma')
  .description(description)
  .version(version)
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride();

const commands = [
  addBuild,
  addIngest,
  addPreview,
  addDev,
  addInit,
  addHook,
  addAudit,
  addList,
  addSearch,
  addRemove,
  addLineage,
  addExport,
  addMcp,
];
for (const add of commands) add(program);

/** Claude Code takes a hook's exit code of 2 as an order, even when the flags were misplaced. */
function wrongUsageCode(): number {
  const names = program.commands.map((command) => command.name());
  return process.argv.slice(2).find((word) => names.includes(word)) === 'hook' ? 1 : 2;
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : wrongUsageCode();
  const expected = explain(error);
  printError(
    expected?.message ?? `Stemma failed unexpectedly: ${errorMessage(error)}`,
    expected?.hint ??
      'This is a bug. Run the command again with --debug, and report what it prints.',
  );
  if (process.argv.includes('--debug')) console.error(error);
  return 1;
}

// The reader of a pipe, such as `head`, may leave before the end.
process.stdout.on('error', () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitCodeOf(error);
}
