// Links the notes to the archive, and reports their faults.
import { join, posix, relative, sep } from 'node:path';
import type { Archive } from '../../archive/archive.ts';
import { contextOf, type Backlink } from '../../archive/context.ts';
import { citedSession, exportedTarget, type Citation } from '../../archive/notes/citation.ts';
import { Names } from '../../archive/notes/names.ts';
import { targetAt } from '../../emit/notes/addresses.ts';
import { LinkedNote, type LinkTargets } from '../../emit/notes/link.ts';
import { listed, noteOutput, noteRecords } from '../../emit/notes/output.ts';
import { describeFault, type Fault, type Note } from '../../emit/notes/parse.ts';
import { decodeAddress, elementsOf } from '../../emit/notes/tree.ts';
import type { ListedNote } from '../../emit/pages/note.ts';
import type { Output } from '../../emit/pages/types.ts';
import { fileOf as fileOfRoute } from '../../model/routes.ts';
import { tagSpellings } from '../../model/tags.ts';
import type { SearchRecord } from '../../search/records.ts';
import { append, compare, distinct, groupBy } from '../../util/collections.ts';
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
  /** Warns of the links that lead to none of the site's pages and files, once those are known. */
  checkLinks?: (routes: string[], files: string[]) => void;
}

/** Makes a citation of each wikilink to an exported session, unless a published note has the name. */
function citeExported(archive: Archive, notes: Note[], names: Names<Note>): void {
  for (const { path, citations } of notes) {
    for (const citation of citations) {
      const { target } = citation;
      if (target.kind !== 'name') continue;
      if (names.find(target.name, path).some(({ draft }) => !draft)) continue;
      citation.target = exportedTarget(archive, target.name, target.heading) ?? target;
    }
  }
}

/** The ordinary links that lead to a session or a message, as citations, by their address. */
function citationsByAddress(notes: Note[], base: string): Map<string, Citation> {
  const links = notes.flatMap(({ tree }) => elementsOf(tree));
  return new Map(
    links.flatMap(({ properties: { href: typed } }): [string, Citation][] => {
      const target = typeof typed === 'string' && targetAt(typed, base);
      return target ? [[typed, { target, typed, line: 1, embedded: false }]] : [];
    }),
  );
}

/** Opens each session whose messages are cited, once. */
async function fetchQuotes(run: Run, archive: Archive, citations: Citation[]) {
  const wanted = citations.flatMap((citation) => {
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

async function linkNotes(run: Run, archive: Archive, names: string[], base = '/') {
  const { notes, files, published: pictures } = await readNotes(run, names);
  const byName = new Names(notes, run.workspace.notes);
  citeExported(archive, notes, byName);
  const citedAt = citationsByAddress(notes, base);
  const citations = [...notes.flatMap((note) => note.citations), ...citedAt.values()];
  const quotes = await fetchQuotes(run, archive, citations);
  for (;;) {
    const tags = tagSpellings(notes.flatMap((note) => (note.draft ? [] : (note.tags ?? []))));
    const targets = { archive, base, notes: byName, files, tags, citedAt, quotes };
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

function checkLinks(run: Run, linked: LinkedNote[], routes: string[], files: string[]): void {
  // `dev` renders a page when it is asked for, so there it has a route and no file.
  const known = new Set([...routes.map(fileOfRoute), ...files]);
  for (const { note, unchecked } of linked) {
    for (const { address, route, line } of unchecked) {
      const path = decodeAddress(route.replace(/[?#].*/, '')).slice(1);
      if (known.has(path) || known.has(posix.join(path, 'index.html'))) continue;
      const message = `The site has no page at "${decodeAddress(address)}". Mend the link, or give a page outside the archive its whole address.`;
      run.reporter.warn(describeFault(fileOf(run, note), { line, message }));
    }
  }
}

/** Reads and checks every note. All faults are thrown together, before anything is written. */
export async function publishNotes(
  run: Run,
  archive: Archive,
  names: string[],
  base: string,
): Promise<PublishedNotes> {
  const { linked, pictures } = await linkNotes(run, archive, names, base);
  const warnings = linked.flatMap(({ note, warnings }) =>
    [...note.warnings, ...warnings].map((warning) => describeFault(fileOf(run, note), warning)),
  );
  for (const warning of distinct(warnings)) run.reporter.warn(warning);
  const faults = [...faultsOf(run, linked).values()].flat();
  if (faults.length > 0) throw new NoteFaults(faults);

  linked.sort((a, b) => compare(b.note.date ?? '', a.note.date ?? ''));
  const backlinks = new Map<string, Backlink[]>();
  const citers = new Map<Note, Backlink['note'][]>();
  for (const { note: citer, cited, citedNotes } of linked) {
    const note = { title: citer.title, route: citer.route };
    for (const other of citedNotes) append(citers, other, note);
    for (const { session, ...part } of cited.values())
      append(backlinks, session, { note, ...part });
  }
  const outputs = linked.map((one) => noteOutput(one, citers.get(one.note) ?? []));
  return {
    listed: linked.map(listed),
    outputs,
    pictures,
    backlinks,
    checkLinks: (routes, files) => checkLinks(run, linked, routes, files),
  };
}
