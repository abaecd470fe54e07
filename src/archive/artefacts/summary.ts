// The documents that a session wrote: their titles and routes, and which are published.
import type { Config } from '../../config/schema.ts';
import { routes } from '../../model/routes.ts';
import { proseExcerpt } from '../../transcript/excerpt.ts';
import { hash, slugWithHash } from '../../util/ids.ts';
import { baseName, extensionOf, isWholePath, pathFrom } from '../../util/paths.ts';
import { shorten, unixLines, withoutAddresses, withoutMarks } from '../../util/text.ts';
import type { Session } from '../archive.ts';
import { byDocument, isPlanFile, PLANS, type DocumentChange } from './changes.ts';
import { linkedFiles } from './links.ts';
import { replay } from './versions.ts';

/** A document that a session wrote or edited. */
export interface ArtefactSummary {
  /** As people name it in a citation: from the launch directory, with forward slashes. */
  path: string;
  /** Its whole path, by which it is known in other sessions. */
  file: string;
  route: string;
  title: string;
  excerpt: string;
  /** The whole paths of the files that its last version links to. */
  linksTo: string[];
  /** The time of its last change. */
  time: string | null;
  /**
   * Every change was copied from another session, which lists the artefact. It keeps a page here
   * too, so that no address is lost when that session joins the archive.
   */
  isInherited: boolean;
}

/** Every file that was written, whatever its kind, so that no route depends on the config. */
export function summariseArtefacts(
  session: string,
  changes: DocumentChange[],
  directory: string | null,
): ArtefactSummary[] {
  const routeOf = routeAssigner(session);
  return [...byDocument(changes, directory)].map(([file, own]) => {
    const path = file.startsWith(`${PLANS}/`) ? file : pathFrom(directory, file);
    const made = own.filter(({ read }) => !read);
    const clock = made.at(-1)?.clock ?? '';
    const text = replay(own).at(-1)?.text;
    return {
      path,
      file,
      route: routeOf(path),
      ...describeArtefact(file, text),
      linksTo: text && isMarkdown(file) ? linkedFiles(text, file, directory) : [],
      time: clock === '' ? null : clock,
      isInherited: made.every(({ isInherited }) => isInherited),
    };
  });
}

function isMemoryFile(file: string): boolean {
  return /(?:^|\/)\.?claude[^/]*\/projects\/[^/]+\/memory\//.test(file);
}

/** The artefacts that the config asks to have published. */
export function publishedArtefacts(
  artefacts: ArtefactSummary[],
  { extensions, memory }: Config['artefacts'],
): ArtefactSummary[] {
  // A file that was made in a chat has no directory, and is published whatever its extension.
  const isOnNoDisk = (file: string) => !isWholePath(file);
  const kinds = new Set(extensions.map(extensionOf));
  return artefacts.filter(({ file }) =>
    isMemoryFile(file)
      ? memory
      : isPlanFile(file) || isOnNoDisk(file) || kinds.has('*') || kinds.has(extensionOf(file)),
  );
}

/** The artefacts that are listed under this session, and not under one that it copied from. */
export function ownArtefacts({ artefacts }: Pick<Session, 'artefacts'>): ArtefactSummary[] {
  return artefacts.filter(({ isInherited }) => !isInherited);
}

const FRONTMATTER = /^---\n[^]{0,4000}?\n---\n/;
const HEADING = /^\s*#{1,3} +(.{1,300})(?:\n|$)/;

export function isMarkdown(path: string): boolean {
  return ['md', 'mdx', 'markdown'].includes(extensionOf(path));
}

/** Markdown as its frontmatter, the heading that it opens with, and the rest. */
export function splitHeading(markdown: string): { front: string; heading?: string; rest: string } {
  const text = unixLines(markdown).replace(/^\ufeff/, '');
  const front = FRONTMATTER.exec(text)?.[0] ?? '';
  const [line = '', heading] = HEADING.exec(text.slice(front.length)) ?? [];
  return { front, heading, rest: text.slice(front.length + line.length) };
}

function describeArtefact(path: string, text: string | undefined) {
  const name = isPlanFile(path) ? 'Plan' : shorten(baseName(path), 120) || path;
  if (text === undefined) return { title: name, excerpt: 'Only its edits are known.' };
  if (!isMarkdown(path)) return { title: name, excerpt: shorten(text, 180) };
  const { heading = '', rest } = splitHeading(text.slice(0, 10_000));
  const title = withoutAddresses(withoutMarks(heading.replace(/ #+ *$/, '')));
  return { title: shorten(title, 120) || name, excerpt: shorten(proseExcerpt(rest), 180) };
}

// An artefact's route is its path wherever that is safe. `~` marks each part that was altered.

const PLAIN = /^(?! )[\p{L}\p{N}\p{M} ._+@()-]+(?<![. ])$/u;
/** A page's own file, and the names that Windows keeps for devices. */
const RESERVED = /^(?:index\.html$|(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))/i;
const MAX_NAME_BYTES = 120;
const MAX_PATH_BYTES = 400;

const ROOTS = new Map([
  ['', '~root'],
  ['~', '~home'],
  [PLANS, PLANS],
]);

function substitute(name: string): string {
  return slugWithHash(name).replace(/-?(\w{8})$/, '~$1');
}

function safeName(name: string): string {
  if (!PLAIN.test(name) || RESERVED.test(name) || Buffer.byteLength(name) > MAX_NAME_BYTES)
    return substitute(name);
  // Many hosts neither upload nor serve a name that starts with a dot.
  return name.startsWith('.') ? `~${name}` : name;
}

function namesOf(path: string): string[] {
  const names = path.split('/').map((name, at) => (at === 0 && ROOTS.get(name)) || safeName(name));
  return Buffer.byteLength(names.join('/')) > MAX_PATH_BYTES ? ['~long', substitute(path)] : names;
}

/** Assigns routes in one session. Of two paths that differ only in case, the first keeps its name. */
function routeAssigner(session: string): (path: string) => string {
  const spellings = new Map<string, string>();
  return (path) => {
    const folder = namesOf(path).reduce((above, name) => {
      const wanted = `${above}${name}/`;
      const folded = wanted.toLowerCase().toUpperCase().normalize('NFD');
      if (!spellings.has(folded)) spellings.set(folded, wanted);
      return spellings.get(folded) === wanted ? wanted : `${above}${name}~${hash(name, 8)}/`;
    }, '');
    // A bracket would end a Markdown link.
    const encoded = encodeURI(folder).replaceAll('(', '%28').replaceAll(')', '%29');
    return `${routes.artefacts()}${session}/${encoded}`;
  };
}
