// Gemini CLI's session files, which it calls chats: where they lie, and which make up a session.
import { statSync } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import { compare, distinct, groupBy } from '../../util/collections.ts';
import { hashValue, safeId, UUID_PATTERN } from '../../util/ids.ts';
import { filesInOwn } from '../common/folders.ts';
import { headOf, ifReadable } from '../documents.ts';
import type { SourceGroup } from '../source.ts';

const CHATS = [/^tmp$/, /./, /^chats$/];
const SUBAGENT_FILE = /^[\w-]+\.jsonl?$/;
export const PATHS = [
  [...CHATS, /^session-\d{4}-.+\.jsonl?$/],
  [...CHATS, new RegExp(`^${UUID_PATTERN}$`), SUBAGENT_FILE],
];

function startOf(path: string): string {
  return ifReadable(() => (statSync(path).isFile() ? headOf(path) : '')) ?? '';
}

/** Found without parsing, since an old file is one object of any size. */
export function idOf(path: string): string {
  return safeId(/"sessionId"\s*:\s*"([^"]+)"/.exec(startOf(path))?.[1] ?? parse(path).name);
}

/** A subagent's file lies in a folder that is named after its parent. */
export function parentOf(path: string): string | undefined {
  const folder = dirname(path);
  const isNested = basename(dirname(folder)) === 'chats' && !basename(path).startsWith('session-');
  return isNested ? safeId(basename(folder)) : undefined;
}

function chatsFolderOf(path: string): string | undefined {
  const folder = parentOf(path) ? dirname(dirname(path)) : dirname(path);
  return basename(folder) === 'chats' ? folder : undefined;
}

/** The directory that newer versions note beside a project's chats. */
export function projectRootOf(path: string): string | undefined {
  const chats = chatsFolderOf(path);
  const [root] = chats ? startOf(join(dirname(chats), '.project_root')).split('\n', 1) : [];
  return root?.trim() || undefined;
}

/**
 * One file of each name, the oldest name first. A resumed `.json` is copied to a `.jsonl`, and an
 * upgrade copies a project's folder. Only one of the two then grows.
 */
export function newestCopies(files: string[]): string[] {
  const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const isOld = (path: string) => Number(path.endsWith('.json'));
  return [...groupBy(files, (path) => parse(path).name)]
    .sort(([a], [b]) => compare(a, b))
    .flatMap(
      ([, copies]) => copies.sort((a, b) => isOld(a) - isOld(b) || sizeOf(b) - sizeOf(a))[0] ?? [],
    );
}

export function groupsOf(named: string[]): Omit<SourceGroup, 'format'>[] {
  const files = new Set(named);
  const ids = new Map<string, string>();
  // A session brings its subagents, and they bring theirs, even if only its own file was named.
  for (const path of files) {
    const [id, chats] = [idOf(path), chatsFolderOf(path)];
    ids.set(path, id);
    const nested = chats ? filesInOwn({ paths: [[SUBAGENT_FILE]] }, join(chats, id)) : [];
    for (const file of nested) files.add(file);
  }
  const parents = new Map([...ids].map(([path, id]) => [id, parentOf(path)]));
  const sessionOf = (path: string) => {
    const chain = new Set([parentOf(path) ?? ids.get(path) ?? '']);
    for (const id of chain) chain.add(parents.get(id) ?? id);
    return [...chain].at(-1) ?? '';
  };
  return Array.from(groupBy(files, sessionOf), ([name, own]) => ({
    name,
    files: own,
    version: hashValue(distinct(own.map(projectRootOf))),
  }));
}
