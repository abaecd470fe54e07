// An archive comes through git, which carries symbolic links and anybody's edits.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { StemmaError } from '../util/errors.ts';
import { entriesOf } from '../util/files.ts';
import { safeId } from '../util/ids.ts';
import { isObject, type Json, type JsonObject } from '../util/json.ts';

function linkError(path: string): StemmaError {
  return new StemmaError(`${path} is a symbolic link, which could lead out of the archive.`, {
    hint: 'Delete the link, or put what it points to in its place.',
  });
}

export function refuseLink(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) throw linkError(path);
}

export function refuseLinksIn(folder: string): void {
  refuseLink(folder);
  for (const entry of entriesOf(folder)) {
    if (entry.isSymbolicLink()) throw linkError(join(folder, entry.name));
    if (entry.isDirectory()) refuseLinksIn(join(folder, entry.name));
  }
}

const NAMING_FIELDS = [
  ...['agentId', 'runId', 'sessionId'],
  ...['requestSessionId', 'parentSessionId', 'continuedInSessionId'],
];
const NESTING_FIELDS = ['forkedFrom', 'toolUseResult', 'data', 'message'];

/** Gives the ids that become addresses and file names the stand-ins that a source's would get. */
export function makeIdsSafe(record: Json | undefined): void {
  if (!isObject(record)) return;
  for (const field of NAMING_FIELDS) {
    const id = record[field];
    if (typeof id === 'string') record[field] = safeId(id);
  }
  for (const field of NESTING_FIELDS) makeIdsSafe(record[field]);
}

const TEXT_FIELDS = new Set([
  ...NAMING_FIELDS,
  ...['type', 'subtype', 'key', 'uuid', 'parentUuid', 'logicalParentUuid', 'leafUuid', 'timestamp'],
  ...['cwd', 'gitBranch', 'version', 'speaker', 'planContent', 'prUrl'],
  ...['customTitle', 'aiTitle', 'tag', 'summary', 'agentType', 'description'],
]);

/** Whether a record's own fields are of the types that every later stage takes on trust. */
export function isWellTyped(record: JsonObject): boolean {
  for (const field in record) {
    const value = record[field] ?? undefined;
    if (value === undefined) continue;
    if (TEXT_FIELDS.has(field) && typeof value !== 'string') return false;
    if (NESTING_FIELDS.includes(field) && !isObject(value)) return false;
  }
  return true;
}
