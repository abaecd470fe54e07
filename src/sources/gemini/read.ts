// Reads a session from its chats and those of its subagents.
import { parse } from 'node:path';
import { safeId } from '../../util/ids.ts';
import { ThreadBuilder } from '../common/thread.ts';
import { subagentMeta, title } from '../compose.ts';
import { recordsIn } from '../documents.ts';
import { toIsoTime } from '../pick.ts';
import { emptySession, type ReadReport, type SourceGroup, type SourceSession } from '../source.ts';
import { idOf, parentOf, projectRootOf, newestCopies } from './chats.ts';
import { Conversation } from './conversation.ts';
import { directoryIn } from './directory.ts';
import { ChatLog } from './log.ts';

export function* readSession(group: SourceGroup, report: ReadReport): Generator<SourceSession> {
  const session = emptySession(group.name, group.format);
  // Old versions went on in a new file after a compaction, so a session may have several.
  const main = new ChatLog(report);
  const subagents: { id: string; parent: string | undefined; log: ChatLog }[] = [];
  for (const path of newestCopies(group.files)) {
    const parent = parentOf(path);
    let log: ChatLog | undefined;
    for (const line of recordsIn(path, report.warn)) {
      log ??= parent || line.kind === 'subagent' ? new ChatLog(report) : main;
      log.read(line);
    }
    // Before they had a folder, subagents were recorded under their session's id.
    if (log && log !== main)
      subagents.push({ id: parent ? idOf(path) : safeId(parse(path).name), parent, log });
  }

  const cwd = group.files.map(projectRootOf).find(Boolean) ?? directoryIn(main);
  const recordsOf = (id: string, log: ChatLog) => {
    const thread = new ThreadBuilder('gemini', session);
    thread.setting = { cwd: cwd ?? directoryIn(log), timestamp: toIsoTime(log.header.startTime) };
    const conversation = new Conversation(thread, report, id);
    for (const step of log.steps) conversation.read(step);
    return thread.records;
  };
  session.main = [...recordsOf(session.id, main), ...title(main.header.summary)];
  for (const { id, parent, log } of subagents) {
    const meta = subagentMeta({ parentAgentId: parent === session.id ? undefined : parent });
    session.subagents.set(id, [meta, ...recordsOf(id, log)]);
  }
  yield session;
}
