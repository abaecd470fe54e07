// A group is one session with its subagents, whether they are in a database or in exports.
import { distinct, groupBy } from '../../util/collections.ts';
import { fingerprintOf } from '../../util/files.ts';
import { hashValue } from '../../util/ids.ts';
import { asString, type JsonObject } from '../../util/json.ts';
import { ifReadable } from '../documents.ts';
import type { SourceGroup } from '../source.ts';
import { versionsIn } from './database.ts';
import { kindOf } from './files.ts';
import { infoOfExport } from './session.ts';

interface Entry {
  path: string;
  id: string;
  parent: string | undefined;
  version: unknown;
}

function entriesIn(path: string): Entry[] {
  // A file that names no session gets a group of its own, whose reading reports the fault.
  const unread = { path, id: hashValue(path), parent: undefined, version: fingerprintOf(path) };
  const entryOf = ({ id, parentID, version }: JsonObject): Entry => ({
    path,
    id: asString(id) ?? unread.id,
    parent: asString(parentID) || undefined,
    version: [version, kindOf(path) === 'export' && unread.version],
  });
  if (kindOf(path) === 'storage') return [unread];
  const found = ifReadable(() =>
    kindOf(path) === 'export' ? [infoOfExport(path)] : versionsIn(path),
  );
  return found?.map(entryOf) ?? [unread];
}

export function groupsOf(files: string[]): Omit<SourceGroup, 'format'>[] {
  // OpenCode leaves the old tree behind when it moves the sessions into a database.
  const hasDatabase = files.some((path) => kindOf(path) === 'database');
  const old = hasDatabase ? undefined : files.find((path) => kindOf(path) === 'storage');
  const entries = files
    .filter((path) => kindOf(path) !== 'storage' || path === old)
    .flatMap(entriesIn);
  const parents = new Map(entries.map(({ id, parent }) => [id, parent]));
  const rootOf = ({ id }: Entry) => {
    const line = new Set([id]);
    for (const one of line) line.add(parents.get(one) ?? one);
    return [...line].at(-1) ?? id;
  };
  return [...groupBy(entries, rootOf)].map(([name, own]) => ({
    name,
    files: distinct(own.map(({ path }) => path)),
    version: hashValue(own),
    sharesFiles: true,
  }));
}
