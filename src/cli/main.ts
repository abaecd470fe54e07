import { inspect } from 'node:util';
import { CommanderError, type Command } from 'commander';
import { errorCode, errorMessage, explain } from '../util/errors.ts';
import { withCommandLines } from './command-line.ts';
import { createProgram } from './program.ts';
import { printAside, printError } from './terminal.ts';

let running: Command | undefined;
const program = createProgram().hook('preAction', (_, command) => {
  running = command;
});

/** Claude Code takes exit code 2 from a hook as an order, so wrong usage of `hook` exits with 1. */
function wrongUsageCode(): number {
  const names = program.commands.map((command) => command.name());
  return process.argv.slice(2).find((word) => names.includes(word)) === 'hook' ? 1 : 2;
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : wrongUsageCode();
  const expected = explain(error);
  if (expected) printError(expected.message, withCommandLines(expected.hint, running));
  else {
    printError(
      `Stemma failed unexpectedly: ${errorMessage(error)}`,
      'This is a bug. Run the command again with --debug, and report what it prints.',
    );
  }
  if (process.argv.includes('--debug')) printAside(inspect(error));
  return 1;
}

// The reader of a pipe, such as `head`, may leave before the end. A full disk is a failure.
process.stdout.on('error', (error) =>
  process.exit(errorCode(error) === 'EPIPE' ? undefined : exitCodeOf(error)),
);

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitCodeOf(error);
}
