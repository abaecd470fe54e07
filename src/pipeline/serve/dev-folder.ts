// The development server's working folder, which other commands must be able to empty under it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { devInputFile } from '../../site/locals.ts';
import { errorCode } from '../../util/errors.ts';
import { entriesOf, readText, remove, writeFile } from '../../util/files.ts';
import type { Workspace } from '../workspace.ts';

export class DevFolder {
  readonly path: string;
  /** The site's files other than pages. */
  readonly public: string;
  private readonly owner: string;
  private readonly stamp: string;
  private served = new Set<string>();

  constructor({ scratch }: Workspace) {
    this.path = join(scratch, 'dev');
    this.public = join(this.path, 'public');
    this.owner = join(this.path, 'pid');
    this.stamp = join(this.path, 'filled');
  }

  /** Starts the folder anew, for a server in this process. */
  claim(): void {
    remove(this.path);
    writeFile(this.owner, String(process.pid));
  }

  markFilled(): void {
    writeFile(this.stamp, '');
  }

  wasPurged(): boolean {
    return !existsSync(this.stamp);
  }

  /** Astro cannot go on once its own files are gone. */
  wasDeleted(): boolean {
    return !existsSync(this.owner);
  }

  /** Deletes the pages and files that the site no longer has, such as a note that was made private. */
  keepOnly(routes: string[], files: string[]): void {
    const kept = new Set([
      ...routes.map((route) => join(this.path, devInputFile(route))),
      ...files.map((file) => join(this.public, file)),
    ]);
    for (const path of this.served) if (!kept.has(path)) remove(path);
    this.served = kept;
  }

  /** Deletes all that was made from sessions. A running server keeps Astro's files, and fills it again. */
  purge(): void {
    if (!this.isInUse()) {
      remove(this.path);
      return;
    }
    remove(this.stamp);
    // The two folders stay, since the server watches them.
    for (const folder of [this.public, join(this.path, 'pages')])
      for (const { name } of entriesOf(folder)) remove(join(folder, name));
  }

  private isInUse(): boolean {
    try {
      const pid = Number(readText(this.owner));
      return pid > 0 && process.kill(pid, 0);
    } catch (error) {
      return errorCode(error) === 'EPERM';
    }
  }
}
