// Finds the calls that wrote some lines, by their content and the file's path in its repository.
import type { Session } from '../../archive/archive.ts';
import { editsOf, type FileEdit } from '../../archive/changes/edits.ts';
import { ownHunks } from '../../archive/changes/net.ts';
import type { OpenSession } from '../../archive/open.ts';
import { hideHomeFolders } from '../../redact/home.ts';
import { count, sum, type Counts } from '../../util/collections.ts';
import { isAtOrBelow, isWholePath } from '../../util/paths.ts';
import type { Lines } from './target.ts';

/** Whether a session's file is at `path` in its repository. Where the top is not recorded, any folder may be it. */
export function isSameFile(
  { checkout, directory, isWindows }: Pick<Session, 'checkout' | 'directory' | 'isWindows'>,
  recorded: string,
  path: string,
): boolean {
  const fold = (text: string) => (isWindows ? text.toLowerCase() : text);
  // A session that names no directory has only paths from where it was launched.
  if (fold(recorded) === fold(path)) return true;
  if (!isWholePath(recorded) && !path.includes('/')) return false;
  if (!fold(recorded).endsWith(`/${fold(path)}`)) return false;
  const top = recorded.slice(0, -path.length - 1);
  // A bare name could be that of any folder's file.
  const root = checkout?.root ?? (path.includes('/') ? null : directory);
  const isInner = root !== null && top !== root && isAtOrBelow(root, top);
  return !isInner || /\/\.?worktrees\//.test(top);
}

/** A formatter changes spaces, quotes and last commas, and the line is still the session's. */
function plain(line: string): string {
  return hideHomeFolders(line).replace(/\s+/g, '').replaceAll("'", '"').replace(/[,;]$/, '');
}

const LEAST_LETTERS = 10;
const NEIGHBOURS = [-3, -2, -1, 1, 2, 3];

/** A Chinese, Japanese or Korean character counts as three, since it says about as much. */
const lettersIn = (line: string) =>
  sum(line.match(/[\p{L}\p{N}]/gu) ?? [], (letter) => (letter > '\u2e7f' ? 3 : 1));

/** The lines that an edit added, without those that it only moved or indented. */
function linesWritten(edit: FileEdit): Set<string> {
  const balance: Counts = new Map();
  for (const line of ownHunks(edit).flatMap(({ lines }) => lines))
    if (/^[+-]/.test(line)) count(balance, plain(line.slice(1)), line.startsWith('+') ? 1 : -1);
  return new Set([...balance].flatMap(([line, amount]) => (amount > 0 ? line : [])));
}

export interface LineMatch {
  edit: FileEdit;
  lines: number;
  score: number;
}

/** The asked lines that could tell who wrote them. One as common as `}` cannot. */
export function distinctiveLines({ text, asked }: Lines): number[] {
  return asked.filter((at) => lettersIn(text[at] ?? '') >= LEAST_LETTERS);
}

export function matchLines(open: OpenSession, wanted: Lines): LineMatch[] {
  const text = wanted.text.map(plain);
  const times: Counts = new Map();
  for (const line of text) count(times, line);
  const asked = distinctiveLines(wanted);
  const edits = editsOf(open, (path) => isSameFile(open.session, path, wanted.path));
  return [...edits.values()].flat().flatMap((edit) => {
    // Which lines of an overwritten file were new cannot be told without its earlier text.
    if (edit.file.edit.type === 'write' && edit.before === undefined && !edit.file.hunks) return [];
    const written = linesWritten(edit);
    const has = (at: number) => written.has(text[at] ?? '');
    const support = (at: number) =>
      NEIGHBOURS.filter(
        (step) =>
          has(at + step) &&
          lettersIn(text[at + step] ?? '') >= LEAST_LETTERS &&
          times.get(text[at + step] ?? '') === 1,
      ).length;
    // A line that the file has several times is this one only if its neighbours came with it.
    const found = asked.filter(
      (at) => has(at) && (times.get(text[at] ?? '') === 1 || support(at) > 0),
    );
    const score = sum(found, (at) => 1 + support(at) / 100) - (edit.isAbandoned ? 0.5 : 0);
    return found.length > 0 ? { edit, lines: found.length, score } : [];
  });
}
