// The only reader of the notes folder. What is private is dropped, and the rest is redacted.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Names, NOTE_EXTENSION } from '../../archive/notes/names.ts';
import type { Config } from '../../config/schema.ts';
import { withoutComments } from '../../emit/notes/comments.ts';
import { isMarked } from '../../emit/notes/frontmatter.ts';
import { parseNote, type Fault, type Note } from '../../emit/notes/parse.ts';
import { publishedPicture } from '../../emit/notes/picture.ts';
import { noteSource } from '../../emit/notes/source.ts';
import { Redactor } from '../../redact/redactor.ts';
import { readText } from '../../util/files.ts';
import { GARBLED, isGarbled, unixLines } from '../../util/text.ts';
import type { Run } from '../run.ts';

const MOST_MEGABYTES = 5;

type NoteFile = ReturnType<typeof withoutComments> & { faults?: Fault[]; draft?: true };

/** Comments go before redaction, which could take a closing `%%` for part of a secret. */
function readNote(path: string, which: Config['publishNotes']): NoteFile {
  const textOf = (text: string) => withoutComments(noteSource(path, text));
  const refused = (message: string) => ({ ...textOf(''), faults: [{ line: 1, message }] });
  const text = unixLines(readText(path));
  if (which === 'marked' && !isMarked(text)) return { ...textOf(''), draft: true };
  if (statSync(path).size > MOST_MEGABYTES * 1e6)
    return refused(`A note can be ${MOST_MEGABYTES} MB at most. Split this one.`);
  return text.includes('\0') ? refused('Save this note as UTF-8.') : textOf(text);
}

export async function readNotes({ workspace, reporter }: Run, names: string[]) {
  const { publishNotes } = workspace.config;
  const redactor = new Redactor(workspace.rules.team);
  const read = names.map((name) =>
    NOTE_EXTENSION.test(name) ? readNote(join(workspace.notes, name), publishNotes) : undefined,
  );
  // Extensions are kept out of redaction, since a secret in a file's name could swallow one.
  const extensions = names.map((name) => /\.\w{1,4}$/.exec(name)?.[0] ?? '');
  const stems = names.map((name, at) => name.slice(0, name.length - (extensions[at]?.length ?? 0)));
  // Redacted together, so that a secret found in one note or comment is removed from all of them.
  const redacted = await redactor.texts([
    ...stems,
    ...read.map((file) => file?.source.text ?? ''),
    ...read.flatMap((file) => file?.comments ?? []),
  ]);

  const notes: Note[] = [];
  const files = [];
  // Filled, by route, as notes ask for pictures. A picture that no note shows is not published.
  const published = new Map<string, Buffer>();
  for (const [at, name] of names.entries()) {
    const path = `${redacted[at] ?? ''}${extensions[at] ?? ''}`.normalize('NFC');
    if (read[at]) {
      const { source, comments: _, ...found } = read[at];
      if (isGarbled(source.text)) reporter.warn(`${join(workspace.notes, path)} ${GARBLED}`);
      const note = await parseNote(path, redacted[names.length + at] ?? '', source.lines);
      notes.push({ ...note, ...found });
      continue;
    }
    const picture = async () => {
      const redact = (text: string) => redactor.text(text);
      const found = await publishedPicture(readFileSync(join(workspace.notes, name)), redact);
      if (found) published.set(found.picture.route, found.bytes);
      return found?.picture;
    };
    files.push({ path, picture });
  }
  return { notes, files: new Names(files, workspace.notes), published };
}
