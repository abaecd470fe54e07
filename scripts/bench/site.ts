// One archive folder, and the measured commands on it.
import { statSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { sum } from '../../src/util/collections.ts';
import { filesBelow, readText, remove } from '../../src/util/files.ts';
import { packageRoot } from '../../src/util/package.ts';
import { measure, type Measured } from './measure.ts';

export const STEMMA = join(packageRoot, 'scripts/stemma.mjs');
const FLOOR = join(packageRoot, 'scripts/bench/floor.mjs');

/** What the workflow of `stemma init` keeps between builds. */
const RESTORED = [
  'dist',
  '.stemma/cache',
  'content/sessions',
  'content/directories',
  'content/lineage',
];

export interface Sample extends Measured {
  /** Seconds to read and parse the same files, just before. */
  floor: number;
  inputBytes: number;
}

export function bytesOf(folder: string, files = filesBelow(folder)): number {
  return sum(files, (file) => statSync(join(folder, file)).size);
}

export class Site {
  readonly dist: string;
  private added: string[] = [];
  private isBuilt = false;

  constructor(
    private readonly root: string,
    private readonly sources: string[],
    private readonly program = STEMMA,
  ) {
    this.dist = join(root, 'dist');
  }

  async cold(command: 'build' | 'ingest' = 'build'): Promise<Sample> {
    remove(this.root);
    this.added = [];
    const sample = await this.run(command, /Sessions +[1-9][\d,]* added/);
    this.isBuilt = command === 'build';
    return sample;
  }

  async unchanged(): Promise<Sample> {
    await this.ensureBuilt();
    return this.run('build', /already up to date/);
  }

  async withNew(session: (ids: Set<string>, serial: number) => string): Promise<Sample> {
    const ids = await this.ids();
    this.added.push(session(ids, this.added.length));
    return this.run('build', /Sessions +1 added, 0 updated/);
  }

  /** As a hosted build: a copy of the store with one more session, with or without the last build's files. */
  async inClone(
    session: (ids: Set<string>, serial: number) => string,
    isCached: boolean,
  ): Promise<Sample> {
    const added = session(await this.ids(), this.added.length);
    const clone = new Site(`${this.root}-clone`, [...this.sources, added], this.program);
    const copy = (path: string) =>
      cp(join(this.root, path), join(clone.root, path), { recursive: true });
    remove(clone.root);
    await copy('content/transcripts');
    await measure([this.program, 'ingest', '--root', clone.root, '--source', added]);
    remove(join(clone.root, '.stemma'));
    if (isCached) await Promise.all(RESTORED.map(copy));
    return clone.run('build', /pages rendered/, ['--no-ingest']);
  }

  async ids(): Promise<Set<string>> {
    await this.ensureBuilt();
    const catalogue = readText(join(this.dist, 'sessions.json'));
    const { sessions } = JSON.parse(catalogue) as { sessions: { id: string }[] };
    return new Set(sessions.map(({ id }) => id));
  }

  private async ensureBuilt(): Promise<void> {
    if (!this.isBuilt) await this.cold();
  }

  /** A run whose summary is not as `expected` did other work than the case names. */
  private async run(command: string, expected: RegExp, given?: string[]): Promise<Sample> {
    const sources = [...this.sources, ...this.added];
    const flags = given ?? sources.flatMap((source) => ['--source', source]);
    const floor = await measure([FLOOR, ...sources]);
    const measured = await measure([this.program, command, '--root', this.root, ...flags]);
    if (!expected.test(measured.stdout))
      throw new Error(`The summary does not match ${String(expected)}:\n${measured.stdout}`);
    return { ...measured, floor: floor.seconds, inputBytes: sum(sources, (at) => bytesOf(at)) };
  }
}
