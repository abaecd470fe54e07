// Checks the notes folder, which the config may put anywhere.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { linksOfNotes } from '../../archive/notes/names.ts';
import { StemmaError } from '../../util/errors.ts';
import type { Run } from '../run.ts';

const isFolder = (path: string) => existsSync(path) && statSync(path).isDirectory();

/** Says which notes a build cannot reach, so that none is left out in silence. */
export function checkNotesFolder({ workspace, reporter, omitsNotes }: Run): void {
  const { config, notes } = workspace;
  if (config.notes !== undefined && !isFolder(notes)) {
    const message = `"notes" in the config names ${notes}, which is not a folder.`;
    const hint = 'Give a path from the archive folder, or one that starts with ~ or /.';
    // A site that has to lose withdrawn text is built all the same.
    if (!omitsNotes) throw new StemmaError(message, { hint });
    reporter.warn(message);
  }
  for (const link of linksOfNotes(notes).map((name) => join(notes, name))) {
    const remedy = isFolder(link)
      ? 'To publish that folder, name it as "notes" in stemma.config.json.'
      : 'To publish that file, copy it there.';
    reporter.warn(`${link} is a symbolic link, so it is skipped. ${remedy}`);
  }
}
