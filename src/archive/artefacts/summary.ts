import type { Config } from '../../config/schema.ts';
import { proseExcerpt } from '../../transcript/title.ts';
import { baseName, extensionOf, isWholePath, pathFrom } from '../../util/paths.ts';
import { shorten, unixLines, withoutAddresses, withoutMarks } from '../../util/text.ts';
import type { Session } from '../archive.ts';
import { routeGiver } from './addresses.ts';
import { byDocument, isPlanFile, PLANS, type DocumentChange } from './changes.ts';
import { replay } from './replay.ts';

/** A document that a session wrote or edited. */
export interface ArtefactSummary {
  /** As people name it in a citation: from the launch directory, with forward slashes. */
  path: string;
  /** Its whole path, by which it is known in other sessions. */
  file: string;
  route: string;
  title: string;
  excerpt: string;
  /** Of its last change. */
  time: string | null;
  /**
   * Every change to it was copied from another session, and it is listed there. It keeps a page
   * here, so that no address is lost when that session joins the archive.
   */
  isInherited: boolean;
}

/** Every file that was written, whatever its kind, so that no route depends on the config. */
export function summariseArtefacts(
  session: string,
  changes: DocumentChange[],
  directory: string | null,
): ArtefactSummary[] {
  const routeOf = routeGiver(session);
  return [...byDocument(changes, directory)].map(([file, own]) => {
    const path = file.startsWith(`${PLANS}/`) ? file : pathFrom(directory, file);
    const clock = own.at(-1)?.clock ?? '';
    return {
      path,
      file,
      route: routeOf(path),
      ...describeArtefact(file, replay(own).at(-1)?.text),
      time: clock === '' ? null : clock,
      isInherited: own.every(({ isInherited }) => isInherited),
    };
  });
}

function isMemoryFile(file: string): boolean {
  return /(?:^|\/)\.?claude[^/]*\/projects\/[^/]+\/memory\//.test(file);
}

/** Those that the config asks for. */
export function publishedArtefacts(
  artefacts: ArtefactSummary[],
  { extensions, memory }: Config['artefacts'],
): ArtefactSummary[] {
  // What was made in a chat, with no directory, is a document whatever its kind.
  const isOnNoDisk = (file: string) => !isWholePath(file);
  const kinds = new Set(extensions.map(extensionOf));
  return artefacts.filter(({ file }) =>
    isMemoryFile(file)
      ? memory
      : isPlanFile(file) || isOnNoDisk(file) || kinds.has('*') || kinds.has(extensionOf(file)),
  );
}

/** Those that a session is the home of. */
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

export function describeArtefact(
  path: string,
  text: string | undefined,
): { title: string; excerpt: string } {
  const name = isPlanFile(path) ? 'Plan' : shorten(baseName(path), 120) || path;
  if (text === undefined) return { title: name, excerpt: 'Only its edits are known.' };
  if (!isMarkdown(path)) return { title: name, excerpt: shorten(text, 180) };
  const { heading = '', rest } = splitHeading(text.slice(0, 10_000));
  const title = withoutAddresses(withoutMarks(heading.replace(/ #+ *$/, '')));
  return { title: shorten(title, 120) || name, excerpt: shorten(proseExcerpt(rest), 180) };
}
