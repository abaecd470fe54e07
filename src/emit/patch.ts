// A session's net diff as a patch for `git apply`, in its launch directory.
import type { FileEdit } from '../archive/changes/edits.ts';
import type { NetChange } from '../archive/changes/net.ts';
import { hunksText } from '../model/hunks.ts';
import { MARKER_START } from '../redact/marker.ts';
import { isWholePath, pathFrom } from '../util/paths.ts';

/** Two secrets redact to one marker, so an edit from one to the other leaves no hunk. */
function touchesRedacted({ file: { edit }, before, after }: FileEdit): boolean {
  if (edit.type === 'replace')
    return edit.replacements.some((one) => one.after.includes(MARKER_START));
  return before === after && (after?.includes(MARKER_START) ?? false);
}

/** Why the patch cannot have a file. Undefined if it can. `all` has its abandoned edits too. */
export function omissionOf(
  { path, gap, hunks, isNew }: NetChange,
  all: FileEdit[],
  directory: string | null,
): string | undefined {
  const [name, lines] = [pathFrom(directory, path), hunks.flatMap((hunk) => hunk.lines)];
  const edits = all.filter(({ isAbandoned }) => !isAbandoned);
  const [first] = edits;
  if (isWholePath(name) || /(?:^|\/)(?:\.\.|\.git)(?:\/|$)/i.test(name))
    return 'it lies outside the launch directory';
  if (gap === 'outside') return 'something else changed it between two edits';
  if (gap === 'unknown') return 'its earlier text is not known';
  if (first !== all[0] && first?.before !== all[0]?.before)
    return 'an abandoned edit was left in it';
  if ([name, ...lines].some((line) => line.includes(MARKER_START)) || edits.some(touchesRedacted))
    return 'it holds redacted text';
  if (lines.some((line) => /~(?:[\\/]|["'`])/.test(line)))
    return 'a ~ in it may stand for a redacted home folder';
  if (first?.isFromListing && lines.some((line) => line.startsWith('\\')))
    return 'how its last line ends is not known';
  return isNew && hunks.length === 0 ? 'it is empty' : undefined;
}

/** As git quotes a name. JSON's escapes are the same for all that a stored path can hold. */
function quoted(name: string): string {
  return /["\\\s]/.test(name) ? JSON.stringify(name) : name;
}

/** With a `diff --git` line, git would read the paths from the repository's top, and silently skip them. */
function filePatch(name: string, { isNew, hunks }: NetChange): string {
  return [
    `--- ${isNew ? '/dev/null' : quoted(`a/${name}`)}`,
    `+++ ${quoted(`b/${name}`)}`,
    hunksText(hunks),
  ].join('\n');
}

export function patchOf(
  id: string,
  directory: string | null,
  files: { change: NetChange; omission: string | undefined }[],
): string {
  const nameOf = ({ path }: NetChange) => pathFrom(directory, path);
  const kept = files.flatMap(({ change, omission }) =>
    omission || change.hunks.length === 0 ? [] : change,
  );
  // Git passes over what comes before the first file.
  return [
    `# What session ${id} changed with its file tools. Run git apply in its launch directory.`,
    ...files.flatMap(({ change, omission }) =>
      omission ? `# Left out ${quoted(nameOf(change))}: ${omission}.` : [],
    ),
    ...kept.map((change) => filePatch(nameOf(change), change)),
    '',
  ].join('\n');
}
