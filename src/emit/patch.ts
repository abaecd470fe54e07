// A session's net diff as a patch for `git apply`, in its launch directory.
import type { FileEdit } from '../archive/changes/edits.ts';
import type { NetChange } from '../archive/changes/net.ts';
import { hunksText } from '../model/hunks.ts';
import { MARKER_START } from '../redact/marker.ts';
import { isWholePath, pathFrom } from '../util/paths.ts';

/** Why the patch cannot have a file. Undefined if it can. */
export function omissionOf(
  { path, gap, hunks }: NetChange,
  edits: FileEdit[],
  directory: string | null,
): string | undefined {
  const [name, lines] = [pathFrom(directory, path), hunks.flatMap((hunk) => hunk.lines)];
  if (isWholePath(name) || /(?:^|\/)(?:\.\.|\.git)(?:\/|$)/i.test(name))
    return 'it lies outside the launch directory';
  if (gap === 'outside') return 'something else changed it between two edits';
  if (gap === 'unknown') return 'its earlier text is not known';
  if ([name, ...lines].some((line) => line.includes(MARKER_START))) return 'it holds redacted text';
  if (lines.some((line) => /^[ -].*~[\\/]/.test(line)))
    return 'a ~ in it may stand for a redacted home folder';
  if (edits[0]?.isFromListing && lines.some((line) => line.startsWith('\\')))
    return 'how its last line ends is not known';
  return undefined;
}

/** As git quotes a name. JSON's escapes are the same for all that a stored path can hold. */
function quoted(name: string): string {
  return /["\\\t\n\r]/.test(name) ? JSON.stringify(name) : name;
}

function filePatch(name: string, { isNew, hunks }: NetChange): string {
  const [a, b] = [quoted(`a/${name}`), quoted(`b/${name}`)];
  const heading = [`diff --git ${a} ${b}`, ...(isNew ? ['new file mode 100644'] : [])];
  const body =
    hunks.length > 0 ? [`--- ${isNew ? '/dev/null' : a}`, `+++ ${b}`, hunksText(hunks)] : [];
  return [...heading, ...body].join('\n');
}

export function patchOf(
  id: string,
  directory: string | null,
  files: { change: NetChange; omission: string | undefined }[],
): string {
  const changed = files.filter(
    ({ change }) => change.isNew || change.hunks.length > 0 || change.gap,
  );
  const nameOf = ({ path }: NetChange) => pathFrom(directory, path);
  const kept = changed.flatMap(({ change, omission }) => (omission ? [] : change));
  const hasHome = kept.some(({ hunks }) =>
    hunks.some(({ lines }) => lines.some((line) => /~[\\/]/.test(line))),
  );
  // Git passes over what comes before the first file.
  return [
    `# What session ${id} changed with its file tools. Run git apply in its launch directory.`,
    ...(hasHome ? ['# A home folder that it wrote is spelt ~ here.'] : []),
    ...changed.flatMap(({ change, omission }) =>
      omission ? `# Left out ${quoted(nameOf(change))}: ${omission}.` : [],
    ),
    ...kept.map((change) => filePatch(nameOf(change), change)),
    '',
  ].join('\n');
}
