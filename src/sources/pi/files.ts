// pi's session files: where they lie, and which session each holds.
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { groupBy } from '../../util/collections.ts';
import { safeId } from '../../util/ids.ts';
import { asString, type JsonObject } from '../../util/json.ts';
import { baseName } from '../../util/paths.ts';
import { ifReadable, recordsIn } from '../documents.ts';
import { keep } from '../pick.ts';
import type { SourceGroup } from '../source.ts';

const SESSIONS = [/^sessions$/, /^--.*--$/, /\.jsonl$/];
/** Both `~/.pi/agent` and `~/.pi` count as its own folder. */
export const PATHS = [SESSIONS, [/^agent$/, ...SESSIONS]];

export function isHeader({ type, id, cwd }: JsonObject): boolean {
  return type === 'session' && typeof id === 'string' && typeof cwd === 'string';
}

function firstLineOf(path: string): JsonObject {
  const isLog = /\.jsonl?$/.test(path) && statSync(path).isFile();
  const [first = {}] = isLog ? recordsIn(path, () => undefined) : [];
  return first;
}

/** If it or its header is missing, a file is known by its name. */
function idOf(path: string): string {
  const { type, id = null } = ifReadable(() => firstLineOf(path)) ?? {};
  const named = baseName(path).replace(/^\d{4}-[\dTZ-]+_|\.jsonl$/g, '');
  return (type === 'session' ? keep.id(id) : undefined) ?? safeId(named);
}

/** A header names its parent by a path. That is untrusted, so it is looked for only beside the fork. */
export function parentOf(path: string, header: JsonObject): string | undefined {
  const name = baseName(asString(header.parentSession ?? header.branchedFrom) ?? '');
  if (name === '') return undefined;
  return /^[\w.-]{1,200}\.jsonl$/.test(name) ? idOf(join(dirname(path), name)) : safeId(name);
}

export function groupsOf(files: string[]): Omit<SourceGroup, 'format'>[] {
  return Array.from(groupBy(files, idOf), ([name, own]) => ({ name, files: own }));
}
