// Chooses the ids that a session and its subagents are stored under, and so their addresses.
import {
  CLAUDE_CODE,
  MEMORY_SOURCE,
  memoryId,
  recordedIdOf,
  threadsOf,
  type SessionRecords,
  type StoredRecord,
} from '../../model/records.ts';
import { Redactor } from '../../redact/redactor.ts';
import { codingAgent } from '../../sources/agents.ts';
import { replaceSubagentIds } from '../../sources/claude-code/identity.ts';
import type { SourceSession } from '../../sources/source.ts';
import { isStored, storedIds } from '../../store/layout.ts';
import { readSession } from '../../store/read.ts';
import { distinct } from '../../util/collections.ts';
import { derivedUuid, isReserved, isUuid, standIn } from '../../util/ids.ts';
import type { Workspace } from '../workspace.ts';

/** Tools save every session under such a name, so a teammate's clone may well hold another. */
const STOCK_NAME =
  /^(?:(?:transcript|session|conversation|chat|message|history|log|export|output|trace|run|full|raw|main|latest|current|claude|code|copy)s?|[\d_.-])+$/;

function sessionIdsIn(records: StoredRecord[]): string[] {
  return distinct(records.map(({ uuid, sessionId }) => uuid && sessionId));
}

/** Whether stored records are of one of these sessions. Where none is named, messages must match. */
function holds(stored: StoredRecord[], ids: string[], incoming: StoredRecord[]): boolean {
  const held = sessionIdsIn(stored);
  if (held.length > 0 && ids.length > 0) return held.some((id) => ids.includes(id));
  const uuidsIn = (records: StoredRecord[]) =>
    distinct(records.map(({ uuid, isMeta }) => (isMeta ? null : uuid)));
  const [known, uuids] = [new Set(uuidsIn(stored)), uuidsIn(incoming)];
  return known.size === 0 || uuids.length === 0 || uuids.some((uuid) => known.has(uuid));
}

/** Some disks ignore case, so a new id has no capitals and avoids the stored ids that have some. */
function clashesInCase(id: string, { store, idsWithCapitals }: Workspace): boolean {
  if (idsWithCapitals.includes(id)) return false;
  if (id !== id.toLowerCase()) return true;
  return idsWithCapitals.some((one) => one.toLowerCase() === id) && !storedIds(store).includes(id);
}

/**
 * A session's id is its file's name, unless another session may have that or a disk cannot hold it.
 * Then it gets a suffix from its records alone, so every clone of the archive chooses the same one.
 */
export async function storedIdOf(
  session: SourceSession,
  author: string,
  workspace: Workspace,
): Promise<string> {
  const { id: name, format, main, sharesName } = session;
  const { store, rules } = workspace;
  if (format === MEMORY_SOURCE) return memoryId(author, name);
  // These agents' ids are long and random, and their own commands need them as they are.
  if (codingAgent(format) && !isReserved(name)) return name;
  const isFileName = format === CLAUDE_CODE;
  const records = recordedIdOf(main) === undefined ? threadsOf(session).flat() : main;
  const recorded = isFileName ? (recordedIdOf(records) ?? name) : name;
  const named = sessionIdsIn(records);
  const isOwnName = isUuid(name) || recorded === name || named.includes(name);
  const ids = isOwnName ? named : named.filter((id) => id === recorded);
  const suffixed = standIn(name, named.includes(name) ? name : recorded);

  // A stored session keeps its id, and so its address, even if the redaction rules change.
  const taken = [suffixed, derivedUuid(suffixed)].find((id) => isStored(store, id));
  if (taken) return taken;
  const clashes = clashesInCase(name, workspace);
  const plain = [...(clashes ? [] : [name]), derivedUuid(name)].filter((id) => isStored(store, id));
  const kept = plain.find(
    (id) => !isFileName || holds(threadsOf(readSession(store, id)).flat(), ids, records),
  );
  if (kept) return kept;

  const isShared = plain.length > 0 || (!isOwnName && (sharesName ?? STOCK_NAME.test(name)));
  const id = isShared || clashes || isReserved(name) ? suffixed : name;
  // A name may hold a secret.
  const isHarmless = isUuid(name) || (await new Redactor(rules.own).text(name)) === name;
  return isHarmless ? id : derivedUuid(id);
}

/** Renames, in place, each new subagent whose id is reserved or differs from another only in case. */
export function separateSubagents(session: SessionRecords, stored?: SessionRecords): void {
  const used = new Set<string>();
  const folded = new Set<string>();
  const use = (id: string) => {
    used.add(id);
    folded.add(id.toLowerCase());
    return id;
  };
  for (const id of stored?.subagents.keys() ?? []) use(id);
  for (const record of stored ? threadsOf(stored).flat() : []) replaceSubagentIds(record, use);

  const idFor = (id: string) => {
    if (used.has(id)) return id;
    return use(isReserved(id) || folded.has(id.toLowerCase()) ? standIn(id) : id);
  };
  session.subagents = new Map([...session.subagents].map(([id, own]) => [idFor(id), own]));
  for (const record of threadsOf(session).flat()) replaceSubagentIds(record, idFor);
}
