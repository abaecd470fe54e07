// Reads a session file, whose entries may branch and may open with a copy of another session's.
import type { StoredRecord } from '../../model/records.ts';
import { asObject, asString } from '../../util/json.ts';
import { forkPointer, ThreadBuilder } from '../common/thread.ts';
import { title } from '../compose.ts';
import { recordsIn } from '../documents.ts';
import { toIsoTime } from '../pick.ts';
import { emptySession, type ReadReport, type SourceGroup, type SourceSession } from '../source.ts';
import { Conversation } from './conversation.ts';
import { parentOf } from './files.ts';
import { treeOf, type TreeNode } from './tree.ts';

/** Only whole turns are shown as abandoned, so a branch within a turn gets a turn of its own. */
function divergesWithinTurn({ parent, entry }: TreeNode): boolean {
  return (parent?.children ?? 0) > 1 && asObject(entry.message).role !== 'user';
}

function recordsOf(path: string, session: SourceSession, report: ReadReport): StoredRecord[] {
  const lines = [...recordsIn(path, report.warn)];
  const header = lines.find(({ type }) => type === 'session') ?? {};
  const entries = lines.filter(({ type }) => type !== 'session');
  const [forkedFrom, startedAt = ''] = [parentOf(path, header), toIsoTime(header.timestamp)];
  const thread = new ThreadBuilder('pi', session);
  const conversation = new Conversation(thread, report);
  const leafAfter = new Map<TreeNode | undefined, string | undefined>();
  thread.setting.cwd = asString(header.cwd);
  thread.copiedFrom = forkedFrom;

  for (const node of treeOf(entries)) {
    const { entry, key, time = startedAt } = node;
    if (time >= startedAt) thread.copiedFrom = undefined;
    const written = toIsoTime(entry.timestamp) ?? node.time;
    const isRestamped = thread.copiedFrom && written && written >= startedAt;
    thread.setting.timestamp = isRestamped ? time : written;
    const leaf = leafAfter.get(node.parent);
    if (leaf !== thread.leaf || (leaf && divergesWithinTurn(node))) thread.rewind(key, leaf);
    conversation.read(key, entry);
    leafAfter.set(node, thread.leaf);
  }
  const name = entries.findLast(({ type }) => type === 'session_info')?.name;
  return [...(forkedFrom ? [forkPointer(forkedFrom)] : []), ...thread.records, ...title(name)];
}

/** A group's files are copies of one session, which the store merges. */
export function* readSession(group: SourceGroup, report: ReadReport): Generator<SourceSession> {
  for (const path of group.files) {
    const session = emptySession(group.name, group.format);
    session.main = recordsOf(path, session, report);
    yield session;
  }
}
