// Every query of OpenCode's database. Its other tables hold logins, and so does `session.share_url`.
import { groupBy } from '../../util/collections.ts';
import type { Warn } from '../../util/errors.ts';
import { asString, isObject, parseJson, type Json, type JsonObject } from '../../util/json.ts';
import { isTooDeep } from '../jsonl.ts';
import type { Session } from './session.ts';
import { readDatabase } from './sqlite.ts';

/**
 * Parts are most of a database, so only the last message's are looked at. An earlier message was
 * itself updated when its parts were finished.
 */
const VERSIONS = `
  SELECT id, parent_id AS parentID, json_array(
    title, directory, revert, time_updated,
    (SELECT sum(time_updated + octet_length(data)) FROM message WHERE session_id = session.id),
    (SELECT count(*) FROM part WHERE session_id = session.id),
    (SELECT sum(time_updated + octet_length(data)) FROM part WHERE message_id = (
      SELECT id FROM message WHERE session_id = session.id ORDER BY time_created DESC, id DESC LIMIT 1
    ))
  ) AS version FROM session ORDER BY id`;

const FAMILY = `
  WITH RECURSIVE family(id) AS (
    VALUES (?) UNION SELECT session.id FROM session JOIN family ON parent_id = family.id
  )
  SELECT id, parent_id AS parentID, directory, title, version, revert, time_created, time_updated
  FROM session WHERE id IN family ORDER BY time_created, id`;

const MESSAGES = 'SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id';
const PARTS = 'SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id';

/** Each session's `id` and `parentID`, and a `version` that changes when the session does. */
export function versionsIn(path: string): JsonObject[] {
  return readDatabase(path, (query) => query(VERSIONS));
}

function objectIn(text: Json | undefined): JsonObject | undefined {
  const value = parseJson(asString(text) ?? '');
  return isObject(value) && !isTooDeep(value) ? value : undefined;
}

/** A session, if it is there, and its subagents at any depth. */
export function familyIn(path: string, root: string, warn: Warn): Session[] {
  const rows = readDatabase(path, (query) =>
    query(FAMILY, root).map((session) => {
      const id = asString(session.id) ?? '';
      return { session, messages: query(MESSAGES, id), parts: query(PARTS, id) };
    }),
  );
  const dataOf = ({ data }: JsonObject) => {
    const object = objectIn(data);
    if (!object) warn(`${path}: skipped a damaged row of session ${root}.`);
    return object ? [object] : [];
  };
  return rows.map(({ session, messages, parts }) => {
    const byMessage = groupBy(parts, ({ message_id }) => message_id);
    const time = { created: session.time_created, updated: session.time_updated };
    return {
      info: { ...session, time, revert: objectIn(session.revert) },
      messages: messages.flatMap((row) =>
        dataOf(row).map((info) => ({
          info: { ...info, id: row.id },
          parts: (byMessage.get(row.id) ?? []).flatMap(dataOf),
        })),
      ),
    };
  });
}
