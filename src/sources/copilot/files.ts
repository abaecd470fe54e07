// Copilot's session files: where they lie, whose they are, and the title beside them.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import type * as Yaml from 'yaml';
import { groupBy } from '../../util/collections.ts';
import { fingerprintOf } from '../../util/files.ts';
import { hashValue, isUuid, safeId } from '../../util/ids.ts';
import { asObject, asString, type JsonObject } from '../../util/json.ts';
import { ifReadable } from '../documents.ts';
import { readJsonl } from '../jsonl.ts';
import { keep } from '../pick.ts';
import type { SourceGroup } from '../source.ts';

const EVENTS = 'events.jsonl';

export const PATHS = [
  [/^session-state$/, /^[^.]/, /^events\.jsonl$/],
  [/^session-state$/, /^[^.].*\.jsonl$/],
];

export function isHeader({ type, data }: JsonObject): boolean {
  return type === 'session.start' && 'sessionId' in asObject(data);
}

/** Copilot resumes a session by its file's name. One that was renamed is known by its first line. */
function idOf(path: string): string {
  const name = basename(path) === EVENTS ? basename(dirname(path)) : basename(path, '.jsonl');
  if (isUuid(name) && path.includes('session-state')) return name;
  const first = ifReadable(() => {
    const [line] = readJsonl(path, () => undefined);
    return line;
  });
  return keep.id(asObject(first?.data).sessionId ?? null) ?? safeId(name);
}

function workspacesBeside(files: string[]): string[] {
  return files.flatMap((path) =>
    basename(path) === EVENTS ? join(dirname(path), 'workspace.yaml') : [],
  );
}

/** Earlier versions call it `summary`. A missing or damaged file costs only the title. */
export function titleBeside(files: string[]): string | undefined {
  const [path] = workspacesBeside(files);
  if (path === undefined) return undefined;
  try {
    const text = readFileSync(path, 'utf8');
    const { parse } = createRequire(import.meta.url)('yaml') as typeof Yaml;
    const { name, summary } = asObject(parse(text, { logLevel: 'error' }));
    return (asString(name) || asString(summary))?.trim();
  } catch {
    return undefined;
  }
}

export function groupsOf(files: string[]): Omit<SourceGroup, 'format'>[] {
  return [...groupBy(files, idOf)].map(([name, own]) => ({
    name,
    files: own,
    version: hashValue(workspacesBeside(own).map(fingerprintOf)),
  }));
}
