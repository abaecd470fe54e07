// The archive as rows. docs/export.md describes the schema.
import type { Session } from '../archive/archive.ts';
import type { OpenSession } from '../archive/open.ts';
import { routes } from '../model/routes.ts';
import { everyThread } from '../transcript/transcript.ts';
import { messageText } from './text.ts';
import { speakerOf, turnItems, Views } from './views.ts';

export const SCHEMA = `
CREATE TABLE sessions (
  id TEXT PRIMARY KEY, title TEXT, author TEXT, source TEXT, directory TEXT, branch TEXT,
  started_at TEXT, ended_at TEXT, prompts INTEGER, models TEXT, tags TEXT,
  input_tokens INTEGER, output_tokens INTEGER, cache_read_tokens INTEGER, cache_write_tokens INTEGER,
  url TEXT
);
CREATE TABLE messages (
  id INTEGER PRIMARY KEY, session_id TEXT REFERENCES sessions, agent TEXT, uuid TEXT,
  kind TEXT, speaker TEXT, time TEXT, abandoned INTEGER, text TEXT, url TEXT
);
CREATE TABLE tool_calls (
  message_id INTEGER PRIMARY KEY REFERENCES messages, session_id TEXT REFERENCES sessions,
  name TEXT, status TEXT, input TEXT, result TEXT
);
CREATE TABLE files (
  message_id INTEGER REFERENCES messages, session_id TEXT REFERENCES sessions,
  path TEXT, action TEXT, added INTEGER, removed INTEGER
);
CREATE TABLE edges (
  child_id TEXT PRIMARY KEY, parent_id TEXT, kind TEXT, evidence TEXT, reason TEXT,
  direction_known INTEGER, fork_point TEXT
);
CREATE INDEX messages_by_session ON messages (session_id);
CREATE VIRTUAL TABLE messages_fts USING fts5 (text, content = 'messages', content_rowid = 'id');
`;

export type Table = 'sessions' | 'messages' | 'tool_calls' | 'files' | 'edges';
export type TableRow = Record<string, string | number | boolean | null | undefined>;

/** Adds a row, and gives its id. */
export type Insert = (table: Table, row: TableRow) => number;

export function insertEdge({ id, descent: { parent, reason } }: Session, insert: Insert): void {
  if (!parent) return;
  insert('edges', {
    child_id: id,
    parent_id: parent.id,
    kind: parent.kind,
    evidence: parent.evidence,
    reason,
    direction_known: parent.directionKnown,
    fork_point: parent.forkPoint,
  });
}

export function insertSession(
  open: OpenSession,
  link: (route: string) => string,
  insert: Insert,
): void {
  const { id, title, author, source, directory, prompts, usage, ...session } = open.session;
  insert('sessions', {
    ...{ id, title, author, source, directory, prompts },
    branch: session.branches[0],
    started_at: session.startedAt,
    ended_at: session.endedAt,
    models: JSON.stringify(session.models),
    tags: JSON.stringify(session.tags),
    input_tokens: usage?.input,
    output_tokens: usage?.output,
    cache_read_tokens: usage?.cacheRead,
    cache_write_tokens: usage?.cacheWrite,
    url: link(routes.session(id)),
  });

  const views = new Views(directory);
  const calls = new Map<string, number>();
  for (const thread of everyThread(open.transcript)) {
    for (const { item, abandoned } of turnItems(thread.turns)) {
      const address = open.addresses.get(item);
      if (!address || open.isBorrowed(item, thread)) continue;
      const message = insert('messages', {
        session_id: id,
        agent: thread.agent,
        uuid: item.uuid,
        kind: item.kind,
        speaker: item.kind === 'notice' ? null : speakerOf(item, open.session, thread.agent),
        time: item.time,
        abandoned: abandoned !== undefined,
        text: messageText(item, views).main,
        url: link(routes.message(address)),
      });
      if (item.kind !== 'call') continue;
      calls.set(routes.message(address), message);
      insert('tool_calls', {
        message_id: message,
        session_id: id,
        name: item.name,
        status: item.action.status,
        input: JSON.stringify(item.input),
        result: item.result?.text,
      });
    }
  }

  for (const { path, accesses } of session.work.files) {
    for (const { address, change } of accesses) {
      insert('files', {
        message_id: calls.get(routes.message(address)),
        session_id: id,
        path,
        action: change ? 'change' : 'read',
        added: change?.added,
        removed: change?.removed,
      });
    }
  }
}
