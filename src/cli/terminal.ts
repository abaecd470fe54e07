// Results go to standard output; progress, warnings and errors to standard error.
import type { Reporter } from '../pipeline/run.ts';
import { formatNumber } from '../util/format.ts';
import { cleanText } from '../util/text.ts';

const WARNINGS_SHOWN = 50;

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printError(message: string, hint: string): void {
  process.stderr.write(cleanText(`Error: ${message}\n${hint}\n`));
}

/** On a terminal, progress is one line that is redrawn. Elsewhere it is a plain line for each stage. */
export class TerminalReporter implements Reporter {
  warnings = 0;

  /** A quiet one shows progress on a terminal only. */
  constructor(private readonly quiet = false) {}

  stage = (name: string, steps?: number): (() => void) => {
    let done = 0;
    if (!process.stderr.isTTY && !this.quiet) {
      process.stderr.write(steps === undefined ? `${name}\n` : `${name}: ${formatNumber(steps)}\n`);
    }
    const draw = () =>
      this.redraw(steps === undefined ? `${name}…` : `${name}: ${done} of ${steps}`);
    draw();
    return () => {
      done += 1;
      draw();
    };
  };

  warn = (message: string): void => {
    this.warnings += 1;
    const excess = process.argv.includes('--debug') ? 0 : this.warnings - WARNINGS_SHOWN;
    if (excess > 1) return;
    this.clear();
    process.stderr.write(
      excess === 1
        ? 'Further warnings are shown with --debug.\n'
        : `Warning: ${cleanText(message)}\n`,
    );
  };

  clear(): void {
    this.redraw('');
  }

  private redraw(line: string): void {
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${line}`);
  }
}
