import { resolve } from 'node:path';
import { ancestorsOf, type Archive, type Session } from '../../archive/archive.ts';
import { contextOf } from '../../archive/context.ts';
import { openSession } from '../../archive/open.ts';
import { Selection, type Filters } from '../../archive/selection.ts';
import { sessionMarkdown, type MarkdownOptions } from '../../emit/markdown/document.ts';
import { indexNote, placeholderNote, SESSIONS_FOLDER } from '../../emit/markdown/vault.ts';
import { StemmaError } from '../../util/errors.ts';
import { isWithin } from '../../util/files.ts';
import { plural } from '../../util/format.ts';
import type { Run } from '../run.ts';
import { ExportFolder } from './folder.ts';
import { imagesShown } from './session.ts';

const MOST_NAMED = 20;

/** Gives the number of sessions. */
export function exportVault(
  { workspace, reporter }: Run,
  archive: Archive,
  out: string,
  options: Filters & MarkdownOptions,
): number {
  if ([workspace.content, workspace.scratch].some((own) => isWithin(own, resolve(out)))) {
    throw new StemmaError(`${out} is among the archive's own files.`, {
      hint: 'Give --out a folder outside content/ and .stemma/.',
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
    const markdown = sessionMarkdown(open, { ...options, aliased: true });
    write(`${session.id}.md`, markdown);
    for (const [path, bytes] of imagesShown(open, markdown)) write(path, bytes);
    leftOut.delete(session);
    done();
  }
  for (const session of leftOut)
    write(`${session.id}.md`, placeholderNote(session, ancestorsOf(archive, session)[0]));
  folder.write('index.md', indexNote(workspace.config.title, sessions));

  const spared = folder.finish();
  if (spared.length > 0) {
    const names = spared.slice(0, MOST_NAMED).map((path) => `\n  ${path}`);
    throw new StemmaError(
      `The export is written, apart from ${plural(spared.length, 'file')} in ${out} that someone else wrote or changed:${names.join('')}`,
      {
        hint: 'Such a file is never replaced or deleted, and may hold text that has been withdrawn. Move it away, and export again.',
      },
    );
  }
  return sessions.length;
}
