// The files that a document's links name.
import { posix } from 'node:path';
import { distinct } from '../../util/collections.ts';
import { isWholePath, normalisePath } from '../../util/paths.ts';
import { isPlanFile } from './changes.ts';

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A file's name may hold a bare `%`.
    return text;
  }
}

export interface LinkTarget {
  /** The whole paths that the link may mean, the likeliest first. */
  files: string[];
  fragment: string;
}

/** Reads a link in the document `file`. `root` is the session's launch directory. */
export function linkTarget(url: string, file: string, root: string | null): LinkTarget {
  const [, typed = '', fragment = ''] = /^([^?#]*)[^#]*#?(.*)$/s.exec(url) ?? [];
  const path = normalisePath(decoded(typed));
  const to = (...files: string[]) => ({ files, fragment: decoded(fragment) });
  if (path === '') return to(file);
  if (/^(?:[\w+.-]{2,}:|\/\/)/.test(path)) return to();
  // On GitHub, a leading slash is the repository's root.
  if (isWholePath(path)) return to(posix.normalize(path), posix.join(root ?? '.', path));
  // A plan lies outside the project that it speaks of.
  return to(posix.join(isPlanFile(file) ? (root ?? '.') : posix.dirname(file), path));
}

/** After `](` or a definition's `]:`. A match in code does no harm, so no parse is needed. */
const DESTINATION = /\](?:\(|:) ?(?:<([^<>\n]{1,400})>|((?:[^\s()]|\([^\s()]{0,99}\)){1,400}))/g;

/** Summaries are held for the whole archive. */
const MOST_LINKED_FILES = 200;

/** The other files that a Markdown document may link to, by whole path. */
export function linkedFiles(markdown: string, file: string, root: string | null): string[] {
  const files = [...markdown.matchAll(DESTINATION)].flatMap(
    ([, bracketed, bare]) => linkTarget(bracketed ?? bare ?? '', file, root).files,
  );
  // A file that was made in a chat has only a name, which means nothing in another chat.
  return distinct(files)
    .filter((other) => other !== file && isWholePath(other))
    .slice(0, MOST_LINKED_FILES);
}
