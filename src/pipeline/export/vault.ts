// Exports sessions as an Obsidian vault.
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, lstatSync, mkdirSync, readFileSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { ancestorsOf, type Archive, type Session } from '../../archive/archive.ts';
import { contextOf } from '../../archive/context.ts';
import { openSession } from '../../archive/open.ts';
import { Selection, type Filters } from '../../archive/selection.ts';
import { IN_FOLDER } from '../../emit/markdown/addresses.ts';
import {
  indexNote,
  placeholderNote,
  sessionMarkdown,
  SESSIONS_FOLDER,
  titleIndexNote,
  TITLES_FILE,
  type MarkdownOptions,
} from '../../emit/markdown/document.ts';
import { StemmaError } from '../../util/errors.ts';
import { entriesOf, liesWithin, readText, remove, writeAtomically } from '../../util/files.ts';
import { plural } from '../../util/format.ts';
import type { Run } from '../run.ts';
import { imagesShown } from './session.ts';

const MANIFEST = '.stemma-export';

/** No part of a path may start with a dot, so a line cannot name a file outside the folder. */
const MANIFEST_LINE = /^[0-9a-f]{64} (\w[\w.-]*(?:\/\w[\w.-]*)*)$/gm;

function lineFor(path: string, data: string | Uint8Array): string {
  return `${createHash('sha256').update(data).digest('hex')} ${path}`;
}

/** A folder that may hold its owner's files too. A manifest of hashes tells which Stemma wrote. */
class ExportFolder {
  private readonly manifest: string;
  /** The path of each line in the manifest. */
  private readonly earlier: Map<string, string>;
  private readonly written = new Map<string, string>();
  private readonly conflicts = new Set<string>();

  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true });
    this.manifest = join(folder, MANIFEST);
    const lines = (existsSync(this.manifest) ? readText(this.manifest) : '').matchAll(
      MANIFEST_LINE,
    );
    this.earlier = new Map(Array.from(lines, ([line, path = '']) => [line, path]));
  }

  write(path: string, data: string | Uint8Array): void {
    if (this.written.has(path)) return;
    const [line, found] = [lineFor(path, data), this.found(path)];
    if (found !== undefined && !this.earlier.has(found)) {
      if (found !== line) this.conflicts.add(path);
      return;
    }
    this.written.set(path, line);
    if (found === line) return;
    // The manifest comes first, so an interrupted run leaves no file that the next run disowns.
    appendFileSync(this.manifest, `\n${line}\n`);
    writeAtomically(join(this.folder, path), data);
  }

  /** Deletes files that only earlier runs wrote. Returns the paths that someone else changed. */
  finish(): string[] {
    for (const path of new Set(this.earlier.values())) {
      const found = this.written.has(path) ? undefined : this.found(path);
      if (found === undefined) continue;
      if (this.earlier.has(found)) this.drop(path);
      else this.conflicts.add(path);
    }
    const kept = [...this.earlier].flatMap(([line, path]) =>
      this.conflicts.has(path) ? line : [],
    );
    writeAtomically(this.manifest, `${[...this.written.values(), ...kept].join('\n')}\n`);
    return [...this.conflicts];
  }

  /** The manifest line for the file now at a path. A link or a folder gets '', matching none. */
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
      remove(whole);
    }
  }
}

const MOST_NAMED = 20;

/** Returns the number of sessions exported. */
export function exportVault(
  { workspace, reporter }: Run,
  archive: Archive,
  out: string,
  options: Filters & MarkdownOptions,
): number {
  if ([workspace.content, workspace.scratch].some((own) => liesWithin(own, resolve(out)))) {
    throw new StemmaError(`${out} is among the archive's own files.`, {
      hint: 'Give --out a folder outside content/ and .stemma/.',
    });
  }
  if (workspace.config.publishNotes === 'all' && liesWithin(workspace.notes, resolve(out))) {
    throw new StemmaError(`${out} is in the notes folder, so it would be published as notes.`, {
      hint: 'Give --out a folder outside it, or set "publishNotes": "marked" in the config.',
    });
  }
  const sessions = new Selection(options).sessionsOf(archive);
  const folder = new ExportFolder(out);
  const write = (path: string, data: string | Uint8Array) =>
    folder.write(`${SESSIONS_FOLDER}/${path}`, data);
  const done = reporter.stage('Exporting', sessions.length);
  const leftOut = new Set<Session>(sessions.flatMap((session) => ancestorsOf(archive, session)));
  for (const session of sessions) {
    const open = openSession(workspace.store, contextOf(archive, session));
    const markdown = sessionMarkdown(open, { ...options, inVault: true, addresses: IN_FOLDER });
    write(`${session.id}.md`, markdown);
    for (const [path, bytes] of imagesShown(open, markdown)) write(path, bytes);
    leftOut.delete(session);
    done();
  }
  for (const session of leftOut)
    write(`${session.id}.md`, placeholderNote(session, ancestorsOf(archive, session)[0]));
  folder.write('index.md', indexNote(workspace.config.title, sessions));
  folder.write(TITLES_FILE, titleIndexNote(sessions));

  const conflicts = folder.finish();
  if (conflicts.length > 0) {
    const names = conflicts.slice(0, MOST_NAMED).map((path) => `\n  ${path}`);
    throw new StemmaError(
      `The export is written, apart from ${plural(conflicts.length, 'file')} in ${out} that someone else wrote or changed:${names.join('')}`,
      {
        hint: 'Such a file is never replaced or deleted, and may hold text that has been withdrawn. Move it away, and export again.',
      },
    );
  }
  return sessions.length;
}
