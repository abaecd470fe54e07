// A document's versions as its page lists them. Every one has an entry; the bulk is bounded.
import { structuredPatch } from 'diff';
import type { Version } from '../../archive/artefacts/versions.ts';
import {
  countChanges,
  hunkBetween,
  hunksText,
  MAX_EDIT_LENGTH,
  requestedHunks,
  type Hunk,
} from '../../model/hunks.ts';
import { routes } from '../../model/routes.ts';
import { withoutReturns } from '../../util/text.ts';

export interface VersionEntry {
  anchor: string;
  origin: Version['origin'];
  /** How its call made it. */
  verb: 'Written' | 'Edited' | 'Proposed';
  time: string | undefined;
  /** The route of the call that made or revealed it. */
  call: string;
  marks: string[];
  isKnown: boolean;
  added: number;
  removed: number;
  /** Unified hunks. Undefined when there is no room for them on the page. */
  diff: string | undefined;
  download: string | undefined;
}

export interface History {
  versions: VersionEntry[];
  /** The route of a file with every diff, when the page lacks a diff or a download. */
  allChanges: string | undefined;
  files: Map<string, string>;
}

const DIFF_CHARACTERS = 120_000;
const MOST_DOWNLOADS = 200;
const DOWNLOAD_CHARACTERS = 20_000_000;

/** In a unified diff, an empty range is named by the line before it. */
function range(start: number, lines: number): string {
  return `${lines === 0 ? start - 1 : start},${lines}`;
}

function between(before: string, after: string): Hunk[] {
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
  if (text !== undefined && before !== undefined) return between(before, text);
  const recorded = origin === 'call' ? file?.hunks : undefined;
  return recorded ?? (text === undefined && file ? requestedHunks(file) : between('', text ?? ''));
}

function marksOf({ origin, change: { file, address, branch, isInherited } }: Version): string[] {
  const isMade = origin === 'call';
  return [
    isInherited && 'Inherited',
    isMade && address.agent !== undefined && 'Subagent',
    isMade && branch !== undefined && 'Abandoned branch',
    isMade && file?.amended !== undefined && 'Amended by hand',
  ].filter((mark) => mark !== false);
}

/** Downloads are `.txt` whatever they hold, so that no host serves one as a page. */
export function historyOf(route: string, versions: Version[]): History {
  const files = new Map<string, string>();
  const diffs: string[] = [];
  let offered = 0;
  const entries = versions.map((version, index): VersionEntry => {
    const { anchor, origin, text, change } = version;
    const hunks = hunksOf(version, versions[index - 1]?.text);
    const diff = hunksText(hunks);
    diffs.push(`Version ${index + 1}\n${diff}\n`);

    // The earliest keep theirs, so that a download stays where it is as the session grows.
    offered += text?.length ?? 0;
    const hasRoom = index < MOST_DOWNLOADS && offered <= DOWNLOAD_CHARACTERS;
    const download = `${route}~${anchor}.txt`;
    if (text !== undefined && (hasRoom || index === versions.length - 1)) files.set(download, text);
    return {
      anchor,
      origin,
      verb: !change.file ? 'Proposed' : change.file.edit.type === 'write' ? 'Written' : 'Edited',
      time: change.call.time,
      call: routes.message(change.address),
      marks: marksOf(version),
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
  return { versions: entries, allChanges, files };
}
