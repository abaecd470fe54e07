import type { Counts } from '../model/collections.ts';
import { explain } from '../model/errors.ts';
import { derivedUuid, UUID_PATTERN } from '../model/ids.ts';
import { MEMORY_SOURCE, memoryId } from '../model/memory.ts';
import { keyOf, type SessionContent, type StoredRecord } from '../model/records.ts';
import { Redactor } from '../redact/redactor.ts';
import { readGroup } from '../sources/formats.ts';
import {
  emptySession,
  type ReadReport,
  type SourceGroup,
  type SourceSession,
} from '../sources/source.ts';
import { isStored } from '../store/layout.ts';
import { withLock } from '../store/lock.ts';
import { readOutputs, readSession } from '../store/read.ts';
import { saveMeta, saveSession, type Outcome } from '../store/write.ts';
import { holdsConversation } from '../transcript/classify.ts';
import type { Workspace } from './workspace.ts';

/** What a group of files held. It is remembered, so that unchanged files need not be read. */
export interface GroupContents {
  sessions: string[];
  skippedFiles: number;
  unknownTypes: [string, number][];
  strayTitles: StoredRecord[];
  warnings: string[];
}

export interface StoreChange {
  outcomes: [id: string, outcome: Outcome][];
  redactions: Counts;
}

export interface GroupResult extends StoreChange {
  /** Undefined when the files could not be read. */
  contents: GroupContents | undefined;
  warnings: string[];
}

/** A session's id is its file's name, which could be anything. */
async function publishableId(id: string, redactor: Redactor): Promise<string> {
  if (new RegExp(`^${UUID_PATTERN}$`).test(id)) return id;
  return (await redactor.texts([id]))[0] === id ? id : derivedUuid(id);
}

function* readable(
  group: SourceGroup,
  report: ReadReport,
  failed: () => void,
): Generator<SourceSession> {
  try {
    yield* readGroup(group, report);
  } catch (error) {
    const fault = explain(error);
    if (!fault) throw error;
    report.warn(`${fault.message} It was skipped. ${fault.hint}`);
    failed();
  }
}

export async function ingestGroup(
  workspace: Workspace,
  group: SourceGroup,
  author: string,
): Promise<GroupResult> {
  const { store, locks, config } = workspace;
  const redactor = new Redactor(config.redact);
  const warnings: string[] = [];
  const report: ReadReport = {
    warn: (text) => warnings.push(text),
    unknownTypes: new Map(),
    skippedFiles: 0,
  };
  const outcomes: StoreChange['outcomes'] = [];
  const strays = emptySession('', '');
  const reading = { failed: false };

  for (const session of readable(group, report, () => (reading.failed = true))) {
    strays.main.push(...session.strayTitles);
    const id =
      session.format === MEMORY_SOURCE
        ? memoryId(author, session.id)
        : await publishableId(session.id, redactor);
    if (!holdsConversation(session.main) && session.agents.size === 0 && !isStored(store, id)) {
      report.skippedFiles += 1;
      continue;
    }
    const content = await redactor.session(session);
    const origin = { source: session.format, author };
    outcomes.push([id, await withLock(locks, id, () => saveSession(store, id, origin, content))]);
  }

  // What is only reported, or may never be stored, does not count as redacted.
  const uncounted = new Redactor(config.redact);
  const contents = {
    sessions: outcomes.map(([id]) => id),
    skippedFiles: report.skippedFiles,
    unknownTypes: [...report.unknownTypes],
    strayTitles: (await uncounted.session(strays)).main,
    warnings: await uncounted.texts(warnings),
  };
  return {
    contents: reading.failed ? undefined : contents,
    outcomes,
    redactions: redactor.counts,
    warnings: contents.warnings,
  };
}

function amend(
  { store, locks, config }: Workspace,
  id: string,
  changesTo: (stored: SessionContent) => Partial<SessionContent>,
): Promise<StoreChange> {
  return withLock(locks, id, async () => {
    const redactor = new Redactor(config.redact);
    const { meta, ...records } = readSession(store, id);
    const empty = emptySession(id, meta.source);
    const content = await redactor.session({ ...empty, ...changesTo({ ...empty, ...records }) });
    const outcome = saveSession(store, id, meta, content);
    const [author = meta.author] = await redactor.texts([meta.author]);
    const isRenamed = author !== meta.author && saveMeta(store, id, { ...meta, author });
    return { outcomes: [[id, isRenamed ? 'updated' : outcome]], redactions: redactor.counts };
  });
}

/** Applies today's rules to a stored session, whose source may be gone. */
export function rescanSession(workspace: Workspace, id: string): Promise<StoreChange> {
  return amend(workspace, id, (stored) => ({
    ...stored,
    outputs: readOutputs(workspace.store, id),
  }));
}

/** Stores those of the titles that were written about this session. */
export function adoptTitles(
  workspace: Workspace,
  id: string,
  titles: StoredRecord[],
): Promise<StoreChange> {
  return amend(workspace, id, ({ main }) => {
    const keys = new Set(main.map(keyOf));
    const own = titles.filter((title) => keys.has(title.leafUuid ?? '') && !keys.has(keyOf(title)));
    return { main: [...new Map(own.map((title) => [keyOf(title), title])).values()] };
  });
}
