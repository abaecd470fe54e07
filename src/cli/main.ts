import { CommanderError } from 'commander';
import { errorMessage, explain } from '../model/errors.ts';
import { createProgram } from './program.ts';
import { printError } from './terminal.ts';

const program = createProgram();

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
