// What the cases read. Each input is made when it is first needed, and reused if it is there.
import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { filesBelow, remove, rename } from '../../src/util/files.ts';
import { hashValue } from '../../src/util/ids.ts';
import { generateArchive } from './archive.ts';
import { copySessions } from './copies.ts';
import { generateChain, generateLongSession, generateProgressFile } from './extremes.ts';

/** Beyond the number of any copy of the whole archive. */
const FIRST_NEW_COPY = 100;

export class Inputs {
  /** `source` is a projects folder or one project's. Without it, the archive is generated. */
  constructor(
    private readonly folder: string,
    private readonly scale: number,
    private readonly source: string | undefined,
  ) {}

  archive(): string {
    const bytes = this.scaled(100e6);
    return this.source ?? this.made('archive', bytes, (to) => generateArchive(to, { bytes }));
  }

  /** The archive itself, and then its copies. */
  times(amount: number): string[] {
    const archive = this.archive();
    return Array.from({ length: amount }, (_, copy) =>
      copy === 0 ? archive : this.copy(filesBelow(archive), copy),
    );
  }

  /** A copy of the archive's session of median size, among those with the given ids. */
  newSession(ids: Set<string>, serial: number): string {
    const archive = this.archive();
    const files = filesBelow(archive);
    const sessions = files
      .filter((file) => ids.has(basename(file, '.jsonl')))
      .map((file) => ({ file, bytes: statSync(join(archive, file)).size }))
      .sort((a, b) => a.bytes - b.bytes);
    const median = sessions[sessions.length >> 1]?.file;
    if (median === undefined) throw new Error(`No file of ${archive} is named for its session.`);
    const folder = median.replace(/\.jsonl$/, '/');
    const own = files.filter((file) => file === median || file.startsWith(folder));
    return this.copy(own, FIRST_NEW_COPY + serial);
  }

  /** About so many sessions: generated, or else the nearest number of copies of the source. */
  async manySessions(amount: number, countArchive: () => Promise<number>): Promise<string[]> {
    const sessions = this.scaled(amount);
    if (this.source !== undefined)
      return this.times(Math.max(1, Math.round(sessions / (await countArchive()))));
    return [this.made('many', sessions, (to) => generateArchive(to, { sessions }))];
  }

  longSession(): string {
    const [bytes, turns] = [this.scaled(100e6), this.scaled(20_000)];
    return this.made('long', bytes, (to) => generateLongSession(to, bytes, turns));
  }

  chain(forks: number): string {
    const amount = this.scaled(forks);
    return this.made('chain', amount, (to) => generateChain(to, amount));
  }

  progressFile(): string {
    const bytes = this.scaled(2e9);
    return this.made('progress', bytes, (to) => generateProgressFile(to, bytes));
  }

  private scaled(amount: number): number {
    return Math.ceil(amount * this.scale);
  }

  private copy(files: string[], copy: number): string {
    const archive = this.archive();
    return this.made(`copy-${copy}`, [archive, files], (to) =>
      copySessions(archive, files, to, copy),
    );
  }

  private made(name: string, recipe: unknown, make: (folder: string) => unknown): string {
    const path = join(this.folder, `${name}-${hashValue(recipe)}`);
    if (existsSync(path)) return path;
    // An interrupted run must not leave half an input for the next.
    const draft = `${path}.draft`;
    remove(draft);
    make(draft);
    rename(draft, path);
    return path;
  }
}
