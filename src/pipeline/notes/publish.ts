import { join, relative, sep } from 'node:path';
import type { Archive } from '../../archive/archive.ts';
import { contextOf, type Backlink } from '../../archive/context.ts';
import { citedSession } from '../../archive/notes/citation.ts';
import { Names } from '../../archive/notes/names.ts';
import { describeFault, type Fault } from '../../emit/notes/fault.ts';
import { LinkedNote, type LinkTargets } from '../../emit/notes/link.ts';
import { listed, noteOutput } from '../../emit/notes/output.ts';
import type { Note } from '../../emit/notes/parse.ts';
import type { ListedNote } from '../../emit/pages/note.ts';
import type { Output } from '../../emit/pages/types.ts';
import { append, compare, groupBy } from '../../util/collections.ts';
import { StemmaError } from '../../util/errors.ts';
import { plural } from '../../util/format.ts';
import { inStage, type Run } from '../run.ts';
import { readNotes } from './read.ts';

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

function report({ workspace, reporter }: Run, linked: LinkedNote[]): void {
  const fileOf = ({ path }: Note) =>
    relative(workspace.root, join(workspace.notes, path)).replaceAll(sep, '/');
  const owners = new Map<string, Note>();
  const described = linked.flatMap(({ note, faults, warnings }) => {
    for (const warning of warnings) reporter.warn(describeFault(fileOf(note), warning));
    const all: Fault[] = [...note.faults, ...faults];
    const owner = owners.get(note.route);
    if (owner) {
      const message = `Its address, ${decodeURI(note.route)}, is also that of ${fileOf(owner)}. Rename one of them.`;
      all.push({ line: 1, message });
    } else owners.set(note.route, note);
    return all.sort((a, b) => a.line - b.line).map((fault) => describeFault(fileOf(note), fault));
  });
  if (described.length === 0) return;
  throw new StemmaError(
    [`The notes have ${plural(described.length, 'fault')}:`, ...described].join('\n'),
    { hint: 'Mend each, or set "draft: true" in its note. The last site was left as it was.' },
  );
}

/** Reads and checks every note. All faults are thrown together, before anything is written. */
export async function publishNotes(
  run: Run,
  archive: Archive,
  names: string[],
): Promise<PublishedNotes> {
  const { notes, files, published: pictures } = await readNotes(run, names);
  const quotes = await fetchQuotes(run, archive, notes);
  const around = { archive, notes: new Names(notes), files, quotes };
  const linked: LinkedNote[] = [];
  for (const note of notes) if (!note.draft) linked.push(await new LinkedNote(note, around).link());
  report(run, linked);

  linked.sort((a, b) => compare(b.note.date ?? '', a.note.date ?? ''));
  const backlinks = new Map<string, Backlink[]>();
  const citers = new Map<Note, Backlink['note'][]>();
  for (const { note: citer, cited, citedNotes } of linked) {
    const note = { title: citer.title, route: citer.route };
    for (const other of citedNotes) append(citers, other, note);
    const parts = cited.flatMap(({ session, cites }) => cites.map((part) => ({ session, part })));
    for (const { session, part } of new Map(
      parts.map((one) => [JSON.stringify(one), one]),
    ).values())
      append(backlinks, session, { note, ...part });
  }
  const outputs = linked.map((one) => noteOutput(one, citers.get(one.note) ?? []));
  return { listed: linked.map(listed), outputs, pictures, backlinks };
}
