import type { Warn } from '../../util/errors.ts';
import { safeId } from '../../util/ids.ts';
import { asNumber, asObject, asString } from '../../util/json.ts';
import { ThreadBuilder } from '../common/thread.ts';
import { subagentMeta, title } from '../compose.ts';
import { keep } from '../pick.ts';
import { emptySession, type ReadReport, type SourceGroup, type SourceSession } from '../source.ts';
import { Conversation } from './conversation.ts';
import { familyIn } from './database.ts';
import { kindOf } from './files.ts';
import { sessionsInExport, type Session } from './session.ts';

const PLACEHOLDER_TITLE = /^(?:New|Child) session - \d{4}-.*/;
const SUBAGENT_TITLE = /^(.*) \(@(.+) subagent\)$/;

function sessionsIn(path: string, root: string, warn: Warn): Session[] {
  if (kindOf(path) === 'database') return familyIn(path, root, warn);
  if (kindOf(path) === 'export') return sessionsInExport(path, warn);
  warn(
    `${path} and the other sessions in that storage folder were skipped: an old OpenCode wrote them. Save them with \`opencode export\`, and name those files as a source.`,
  );
  return [];
}

/** A session may be in the database and in exports. The newest copy is read. */
function newestCopies(sessions: Session[]): Map<string | undefined, Session> {
  const updated = ({ info }: Session) => asNumber(asObject(info.time).updated) ?? 0;
  const sorted = sessions.toSorted(
    (a, b) => updated(a) - updated(b) || a.messages.length - b.messages.length,
  );
  return new Map(sorted.map((session) => [keep.id(session.info.id ?? null), session]));
}

/** The uuid of a session's undo, which leaves the store again when it is redone or made final. */
function undoUuids(session: SourceSession): string[] {
  const thread = new ThreadBuilder('opencode', session);
  thread.rewind(session.id, undefined);
  return thread.records.flatMap(({ uuid }) => uuid ?? []);
}

export function* readSession(group: SourceGroup, report: ReadReport): Generator<SourceSession> {
  const session = emptySession(safeId(group.name), group.format);
  const found = group.files.flatMap((path) => sessionsIn(path, group.name, report.warn));
  for (const [id = '', { info, messages }] of newestCopies(found)) {
    const thread = new ThreadBuilder('opencode', session);
    const conversation = new Conversation(thread, info, report);
    const undoneFrom = asString(asObject(info.revert).messageID);
    let undo: { leaf: string | undefined } | undefined;
    for (const message of messages) {
      if (undoneFrom !== undefined && message.info.id === undoneFrom) undo = { leaf: thread.leaf };
      conversation.read(message);
    }

    const name = asString(info.title)?.replace(PLACEHOLDER_TITLE, '');
    if (id === session.id) {
      if (undo) thread.rewind(id, undo.leaf);
      else session.misfiled = undoUuids(session);
      session.main = [...title(name), ...thread.records];
    } else {
      const [, description = name, agentType] = SUBAGENT_TITLE.exec(name ?? '') ?? [];
      const parent = keep.id(info.parentID ?? null);
      const parentAgentId = parent === session.id ? undefined : parent;
      const meta = subagentMeta({ agentType, description, parentAgentId });
      session.subagents.set(id, [meta, ...thread.records]);
    }
  }
  yield session;
}
