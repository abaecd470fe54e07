// A folder that is shared with its owner's own files. Stemma knows its own by their contents.
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, lstatSync, mkdirSync, readFileSync, rmdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { entriesOf, readText, remove, writeAtomically } from '../../util/files.ts';

const LEDGER = '.stemma-export';

/** No part of its path starts with a dot, so a line can name nothing outside the folder. */
const LEDGER_LINE = /^[0-9a-f]{64} (\w[\w.-]*(?:\/\w[\w.-]*)*)$/gm;

function lineFor(path: string, data: string | Uint8Array): string {
  return `${createHash('sha256').update(data).digest('hex')} ${path}`;
}

export class ExportFolder {
  private readonly ledger: string;
  /** The path of each line in the ledger. */
  private readonly earlier: Map<string, string>;
  private readonly written = new Map<string, string>();
  private readonly spared = new Set<string>();

  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true });
    this.ledger = join(folder, LEDGER);
    const lines = (existsSync(this.ledger) ? readText(this.ledger) : '').matchAll(LEDGER_LINE);
    this.earlier = new Map(Array.from(lines, ([line, path = '']) => [line, path]));
  }

  write(path: string, data: string | Uint8Array): void {
    if (this.written.has(path)) return;
    const [line, found] = [lineFor(path, data), this.found(path)];
    if (found !== undefined && !this.earlier.has(found)) {
      if (found !== line) this.spared.add(path);
      return;
    }
    this.written.set(path, line);
    if (found === line) return;
    // First, so that a run that is cut off leaves no file that the next does not know.
    appendFileSync(this.ledger, `\n${line}\n`);
    writeAtomically(join(this.folder, path), data);
  }

  /** Drops what only earlier runs wrote. Names the files that had to be left as they were. */
  finish(): string[] {
    for (const path of new Set(this.earlier.values())) {
      const found = this.written.has(path) ? undefined : this.found(path);
      if (found === undefined) continue;
      if (this.earlier.has(found)) this.drop(path);
      else this.spared.add(path);
    }
    const kept = [...this.earlier].flatMap(([line, path]) => (this.spared.has(path) ? line : []));
    writeAtomically(this.ledger, `${[...this.written.values(), ...kept].join('\n')}\n`);
    return [...this.spared];
  }

  /** The line for what is at a path now. A link or a folder gets one that no ledger holds. */
  private found(path: string): string | undefined {
    const whole = join(this.folder, path);
    const stats = lstatSync(whole, { throwIfNoEntry: false });
    return stats && (stats.isFile() ? lineFor(path, readFileSync(whole)) : '');
  }

  private drop(path: string): void {
    remove(join(this.folder, path));
    for (let above = posix.dirname(path); above !== '.'; above = posix.dirname(above)) {
      const whole = join(this.folder, above);
      if (entriesOf(whole).length > 0 || !lstatSync(whole).isDirectory()) return;
      rmdirSync(whole);
    }
  }
}
