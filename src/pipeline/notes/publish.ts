// Reads the notes, links them to the archive, and reports their faults.
import { readFileSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Archive } from '../../archive/archive.ts';
import { contextOf, type Backlink } from '../../archive/context.ts';
import { citedSession } from '../../archive/notes/citation.ts';
import { Names, NOTE_EXTENSION } from '../../archive/notes/names.ts';
import { LinkedNote, type LinkTargets } from '../../emit/notes/link.ts';
import { listed, noteOutput, noteRecords } from '../../emit/notes/output.ts';
import { describeFault, parseNote, type Fault, type Note } from '../../emit/notes/parse.ts';
import { publishedPicture } from '../../emit/notes/picture.ts';
import type { ListedNote } from '../../emit/pages/note.ts';
import type { Output } from '../../emit/pages/types.ts';
import { Redactor } from '../../redact/redactor.ts';
import type { SearchRecord } from '../../search/records.ts';
import { append, compare, groupBy } from '../../util/collections.ts';
import { StemmaError } from '../../util/errors.ts';
import { readText } from '../../util/files.ts';
import { plural } from '../../util/format.ts';
import { GARBLED, isGarbled, unixLines } from '../../util/text.ts';
import { inStage, type Run } from '../run.ts';

const MOST_MEGABYTES = 5;

function readNote(path: string): { text: string; refusal?: string } {
  if (statSync(path).size > MOST_MEGABYTES * 1e6) {
    return { text: '', refusal: `A note can be ${MOST_MEGABYTES} MB at most. Split this one.` };
  }
  const text = unixLines(readText(path));
  return text.includes('\0') ? { text: '', refusal: 'Save this note as UTF-8.' } : { text };
}

/** The only reader of the notes folder. File names and text are redacted before they leave here. */
export async function readNotes({ workspace, reporter }: Run, names: string[]) {
  const redactor = new Redactor(workspace.config.redact);
  const read = names.map((name) =>
    NOTE_EXTENSION.test(name) ? readNote(join(workspace.notes, name)) : undefined,
  );
  // Extensions are kept out of redaction, since a secret in a file's name could swallow one.
  const extensions = names.map((name) => /\.\w{1,4}$/.exec(name)?.[0] ?? '');
  const stems = names.map((name, at) => name.slice(0, name.length - (extensions[at]?.length ?? 0)));
  // Redacted together, so that a secret found in one note is removed from all of them.
  const redacted = await redactor.texts([...stems, ...read.map((note) => note?.text ?? '')]);

  const notes: Note[] = [];
  const files = [];
  // Filled, by route, as notes ask for pictures. A picture that no note shows is not published.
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
      const redact = (text: string) => redactor.text(text);
      const found = await publishedPicture(readFileSync(join(workspace.notes, name)), redact);
      if (found) published.set(found.picture.route, found.bytes);
      return found?.picture;
    };
    files.push({ path, picture });
  }
  return { notes, files: new Names(files), published };
}

export interface PublishedNotes {
  /** The newest first. */
  listed: ListedNote[];
  outputs: Output[];
  /** By route. */
  pictures: Map<string, Buffer>;
  /** By session. */
  backlinks: Map<string, Backlink[]>;
}

/** Opens each session whose messages are cited, once. */
async function fetchQuotes(run: Run, archive: Archive, notes: Note[]) {
  const wanted = notes
    .flatMap(({ citations }) => citations)
    .flatMap((citation) => {
      const { target, embedded } = citation;
      if (target.kind !== 'session' || !target.messages) return [];
      const session = citedSession(archive, target.session);
      const request = { ...target.messages, embedded };
      return 'fault' in session ? [] : { citation, session, request };
    });
  const quotes: LinkTargets['quotes'] = new Map();
  const bySession = [...groupBy(wanted, ({ session }) => session)];
  await inStage(run, 'Checking citations', bySession, async ([session, group]) => {
    const requests = group.map(({ request }) => request);
    const context = contextOf(archive, session);
    const found = await run.workers.run('readQuotes', run.workspace.store, context, requests);
    group.forEach(({ citation }, at) => quotes.set(citation, found[at]));
  });
  return quotes;
}

export class NoteFaults extends StemmaError {
  constructor(faults: string[]) {
    super([`The notes have ${plural(faults.length, 'fault')}:`, ...faults].join('\n'), {
      hint: 'Mend each, or set "draft: true" in its note. The last site was left as it was.',
    });
  }
}

function fileOf({ workspace }: Run, { path }: Note): string {
  return relative(workspace.root, join(workspace.notes, path)).replaceAll(sep, '/');
}

/** The notes that have faults, each with a line for every fault. */
function faultsOf(run: Run, linked: LinkedNote[]): Map<Note, string[]> {
  const owners = new Map<string, Note>();
  const faulty = new Map<Note, string[]>();
  for (const { note, faults } of linked) {
    const all: Fault[] = [...note.faults, ...faults];
    const owner = owners.get(note.route);
    if (owner) {
      const message = `Its address, ${decodeURI(note.route)}, is also that of ${fileOf(run, owner)}. Rename one of them.`;
      all.push({ line: 1, message });
    } else owners.set(note.route, note);
    for (const fault of all.sort((a, b) => a.line - b.line))
      append(faulty, note, describeFault(fileOf(run, note), fault));
  }
  return faulty;
}

async function linkNotes(run: Run, archive: Archive, names: string[]) {
  const { notes, files, published: pictures } = await readNotes(run, names);
  const quotes = await fetchQuotes(run, archive, notes);
  const targets = { archive, notes: new Names(notes), files, quotes };
  for (;;) {
    const linked: LinkedNote[] = [];
    for (const note of notes)
      if (!note.draft) linked.push(await new LinkedNote(note, targets).link());
    const omitted = run.omitsNotes === 'faulty' ? [...faultsOf(run, linked)] : [];
    if (omitted.length === 0) return { linked, pictures };

    // The rest are linked again as if these were drafts, so that none links to a missing page.
    for (const [note, faults] of omitted) {
      run.reporter.warn(
        [`${fileOf(run, note)} is left out until it is mended:`, ...faults].join('\n'),
      );
      note.draft = true;
    }
    pictures.clear();
  }
}

/** Broken citations are for the build to report, and do not stop a search. */
export async function searchableNotes(
  run: Run,
  archive: Archive,
  names: string[],
): Promise<SearchRecord[]> {
  return (await linkNotes(run, archive, names)).linked.flatMap(noteRecords);
}

/** Reads and checks every note. All faults are thrown together, before anything is written. */
export async function publishNotes(
  run: Run,
  archive: Archive,
  names: string[],
): Promise<PublishedNotes> {
  const { linked, pictures } = await linkNotes(run, archive, names);
  for (const { note, warnings } of linked)
    for (const warning of warnings) run.reporter.warn(describeFault(fileOf(run, note), warning));
  const faults = [...faultsOf(run, linked).values()].flat();
  if (faults.length > 0) throw new NoteFaults(faults);

  linked.sort((a, b) => compare(b.note.date ?? '', a.note.date ?? ''));
  const backlinks = new Map<string, Backlink[]>();
  const citers = new Map<Note, Backlink['note'][]>();
  for (const { note: citer, cited, citedNotes } of linked) {
    const note = { title: citer.title, route: citer.route };
    for (const other of citedNotes) append(citers, other, note);
    for (const { session, part } of cited.values()) append(backlinks, session, { note, ...part });
  }
  const outputs = linked.map((one) => noteOutput(one, citers.get(one.note) ?? []));
  return { listed: linked.map(listed), outputs, pictures, backlinks };
}
