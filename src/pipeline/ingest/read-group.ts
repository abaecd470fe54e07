import { agentOf } from '../../agents/agents.ts';
import { MEMORY_SOURCE, memoryId, type StoredRecord } from '../../model/records.ts';
import { Redactor } from '../../redact/redactor.ts';
import { withUniqueId } from '../../sources/compose.ts';
import { readGroup } from '../../sources/formats.ts';
import type { ReadReport, SourceGroup, SourceSession } from '../../sources/source.ts';
import { isStored } from '../../store/layout.ts';
import { readSession } from '../../store/read.ts';
import { explain } from '../../util/errors.ts';
import { derivedUuid, isUuid } from '../../util/ids.ts';
import type { Workspace } from '../workspace.ts';

/** None of it is redacted yet. */
export interface GroupReport extends ReadReport {
  warnings: string[];
  strayTitles: StoredRecord[];
  isUnreadable: boolean;
}

export function newReport(): GroupReport {
  const warnings: string[] = [];
  const warn = (text: string) => warnings.push(text);
  return {
    warn,
    warnings,
    unknownTypes: new Map(),
    skippedFiles: 0,
    strayTitles: [],
    isUnreadable: false,
  };
}

/** A session's id is its file's name, which could be anything. */
async function publishableId(
  { id, format }: SourceSession,
  author: string,
  { config, store }: Workspace,
): Promise<string> {
  if (format === MEMORY_SOURCE) return memoryId(author, id);
  // Once it is stored, no change of the rules gives it another address.
  if (isUuid(id) || isStored(store, id)) return id;
  if (isStored(store, derivedUuid(id))) return derivedUuid(id);
  return (await new Redactor(config.redact).texts([id]))[0] === id ? id : derivedUuid(id);
}

/** The sessions in a group of files that are worth storing, under the ids that they are stored by. */
export async function* conversationsIn(
  workspace: Workspace,
  group: SourceGroup,
  author: string,
  report: GroupReport,
): AsyncGenerator<SourceSession> {
  const { store } = workspace;
  const storedUnder = (id: string) => (isStored(store, id) ? readSession(store, id).main : []);
  try {
    for await (const found of readGroup(group, report)) {
      const session = found.idFrom ? withUniqueId(found, storedUnder) : found;
      report.strayTitles.push(...session.strayTitles);
      const id = await publishableId(session, author, workspace);
      const { isReply, promptsIn } = agentOf(session.format);
      const hasConversation = session.main.some(isReply) || promptsIn(session.main).size > 0;
      if (hasConversation || session.subagents.size > 0 || isStored(store, id))
        yield { ...session, id };
      else report.skippedFiles += 1;
    }
  } catch (error) {
    const fault = explain(error);
    if (!fault) throw error;
    report.warn(`${fault.message} It was skipped. ${fault.hint}`);
    report.isUnreadable = true;
  }
}
