// The only reader of the notes folder. Names and text leave here redacted.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Names, NOTE_EXTENSION } from '../../archive/notes/names.ts';
import type { LinkTargets } from '../../emit/notes/link.ts';
import { parseNote, type Note } from '../../emit/notes/parse.ts';
import { publishedPicture } from '../../emit/notes/picture.ts';
import { Redactor } from '../../redact/redactor.ts';
import { readText } from '../../util/files.ts';
import { GARBLED, isGarbled, unixLines } from '../../util/text.ts';
import type { Run } from '../run.ts';

const MOST_MEGABYTES = 5;

export interface NotesFolder {
  notes: Note[];
  files: LinkTargets['files'];
  /** The pictures that have been asked for, by route. */
  published: Map<string, Buffer>;
}

function readNote(path: string): { text: string; refusal?: string } {
  if (statSync(path).size > MOST_MEGABYTES * 1e6) {
    return { text: '', refusal: `A note can be ${MOST_MEGABYTES} MB at most. Split this one.` };
  }
  const text = unixLines(readText(path));
  return text.includes('\0') ? { text: '', refusal: 'Save this note as UTF-8.' } : { text };
}

export async function readNotes(
  { workspace, reporter }: Run,
  names: string[],
): Promise<NotesFolder> {
  const redactor = new Redactor(workspace.config.redact);
  const read = names.map((name) =>
    NOTE_EXTENSION.test(name) ? readNote(join(workspace.notes, name)) : undefined,
  );
  // A secret may run on into an extension, which has to outlast it.
  const extensions = names.map((name) => /\.\w{1,4}$/.exec(name)?.[0] ?? '');
  const stems = names.map((name, at) => name.slice(0, name.length - (extensions[at]?.length ?? 0)));
  // Together, so that a secret that is known from one note is removed from all.
  const redacted = await redactor.texts([...stems, ...read.map((note) => note?.text ?? '')]);

  const notes: Note[] = [];
  const files = [];
  const published = new Map<string, Buffer>();
  for (const [at, name] of names.entries()) {
    const path = `${redacted[at] ?? ''}${extensions[at] ?? ''}`.normalize('NFC');
    if (read[at]) {
      const { text, refusal } = read[at];
      if (isGarbled(text)) reporter.warn(`${join(workspace.notes, path)} ${GARBLED}`);
      const note = await parseNote(path, redacted[names.length + at] ?? '');
      notes.push(refusal ? { ...note, faults: [{ line: 1, message: refusal }] } : note);
      continue;
    }
    const picture = async () => {
      const redact = async (text: string) => (await redactor.texts([text])).join('');
      const found = await publishedPicture(readFileSync(join(workspace.notes, name)), redact);
      if (found) published.set(found.picture.route, found.bytes);
      return found?.picture;
    };
    files.push({ path, picture });
  }
  return { notes, files: new Names(files), published };
}
