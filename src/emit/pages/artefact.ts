// The page of a document or a plan: its latest text, and the history of its versions.
import { structuredPatch } from 'diff';
import { versionsOf, type Version } from '../../archive/artefacts/versions.ts';
import type { Backlink, Elsewhere } from '../../archive/context.ts';
import type { OpenSession } from '../../archive/open.ts';
import {
  countChanges,
  hunkBetween,
  hunksText,
  MAX_EDIT_LENGTH,
  requestedHunks,
  type Hunk,
} from '../../model/hunks.ts';
import { routes } from '../../model/routes.ts';
import { distinct } from '../../util/collections.ts';
import { withoutReturns } from '../../util/text.ts';
import { bodiesOf, type Body } from './artefact-body.ts';
import type { Output, PageBase } from './types.ts';

export interface VersionEntry {
  anchor: string;
  alias: string | undefined;
  origin: Version['origin'];
  verb: 'Written' | 'Edited' | 'Proposed';
  time: string | undefined;
  /** The route of the call that made or revealed this version. */
  call: string;
  marks: string[];
  isKnown: boolean;
  added: number;
  removed: number;
  /** A unified diff. Undefined when the page has no room for it. */
  diff: string | undefined;
  download: string | undefined;
}

const DIFF_CHARACTERS = 120_000;
const MOST_DOWNLOADS = 200;
const DOWNLOAD_CHARACTERS = 20_000_000;

/** In a unified diff, an empty range is named by the line before it. */
function range(start: number, lines: number): string {
  return `${lines === 0 ? start - 1 : start},${lines}`;
}

function diffHunks(before: string, after: string): Hunk[] {
  const [old, current] = [withoutReturns(before), withoutReturns(after)];
  const options = { context: 3, maxEditLength: MAX_EDIT_LENGTH };
  const hunks = structuredPatch('', '', old, current, '', '', options)?.hunks;
  return (
    hunks?.map(({ oldStart, oldLines, newStart, newLines, lines }) => ({
      header: `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
      lines,
    })) ?? [hunkBetween(old, current)]
  );
}

function hunksOf({ text, origin, change: { file } }: Version, before: string | undefined): Hunk[] {
  if (text !== undefined && before !== undefined) return diffHunks(before, text);
  const recorded = origin === 'call' ? file?.hunks : undefined;
  return (
    recorded ?? (text === undefined && file ? requestedHunks(file) : diffHunks('', text ?? ''))
  );
}

function labelsOf({ origin, change: { file, address, branch, isInherited } }: Version): string[] {
  const isMade = origin === 'call';
  return [
    isInherited && 'Inherited',
    isMade && address.agent !== undefined && 'Subagent',
    isMade && branch !== undefined && 'Abandoned branch',
    isMade && file?.amended !== undefined && 'Amended by hand',
  ].filter((mark) => mark !== false);
}

/** Lists the versions and adds downloads to `files`, as `.txt` so no host serves one as a page. */
function historyOf(route: string, versions: Version[], files: Map<string, string>) {
  const diffs: string[] = [];
  let offered = 0;
  const entries = versions.map((version, index): VersionEntry => {
    const { anchor, alias, origin, text, change } = version;
    const hunks = hunksOf(version, versions[index - 1]?.text);
    const diff = hunksText(hunks);
    diffs.push(`Version ${index + 1}\n${diff}\n`);

    // The earliest versions get the downloads, so that none vanishes as the session grows.
    offered += text?.length ?? 0;
    const hasRoom = index < MOST_DOWNLOADS && offered <= DOWNLOAD_CHARACTERS;
    const download = `${route}~${anchor}.txt`;
    if (text !== undefined && (hasRoom || index === versions.length - 1))
      for (const name of distinct([anchor, alias])) files.set(`${route}~${name}.txt`, text);
    return {
      anchor,
      alias,
      origin,
      verb: !change.file ? 'Proposed' : change.file.edit.type === 'write' ? 'Written' : 'Edited',
      time: change.call.time,
      call: routes.message(change.address),
      marks: labelsOf(version),
      isKnown: text !== undefined,
      ...countChanges(hunks),
      diff,
      download: files.has(download) ? download : undefined,
    };
  });

  let room = DIFF_CHARACTERS;
  for (const entry of entries.toReversed()) {
    const size = entry.diff?.length ?? 0;
    if (size > room) entry.diff = undefined;
    else room -= size;
  }
  const isWhole = entries.every(
    ({ diff, download, isKnown }) => diff !== undefined && (download !== undefined || !isKnown),
  );
  const allChanges = isWhole ? undefined : `${route}~changes.txt`;
  if (allChanges) files.set(allChanges, diffs.join('\n'));
  return { versions: entries, allChanges };
}

export interface ArtefactPage extends PageBase {
  kind: 'artefact';
  path: string;
  excerpt: string;
  session: Pick<OpenSession['session'], 'id' | 'title' | 'author' | 'directory' | 'tags'>;
  /** The last version's text. Undefined when the session did not record enough to rebuild it. */
  body: Body | undefined;
  /** The last version was made on an abandoned branch. */
  isAbandoned: boolean;
  versions: VersionEntry[];
  /** The route of a file with every diff, when the page lacks a diff or a download. */
  allChanges: string | undefined;
  elsewhere: Elsewhere[string];
  citedBy: Backlink['note'][];
}

/** Adds a session's artefacts to what is published for it. */
export function addArtefacts(open: OpenSession, output: Required<Output>): void {
  const { id, title: sessionTitle, author, directory, tags, artefacts } = open.session;
  const bodies = bodiesOf(open);
  for (const artefact of artefacts) {
    const { route, title, path, excerpt } = artefact;
    const versions = versionsOf(open, artefact);
    const last = versions.at(-1);
    output.pages.push({
      kind: 'artefact',
      route,
      title,
      path,
      excerpt,
      session: { id, title: sessionTitle, author, directory, tags },
      body: bodies.get(artefact),
      isAbandoned: last?.change.branch !== undefined,
      ...historyOf(route, versions, output.files),
      elsewhere: open.elsewhere[route] ?? [],
      citedBy: open.backlinks.flatMap((link) => (link.artefact === route ? link.note : [])),
    });
  }
}
