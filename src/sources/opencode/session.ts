// A session in the form that `opencode export` prints. The database's rows are put in that form too.
import type { Warn } from '../../util/errors.ts';
import { asObject, asObjects, asString, type JsonObject } from '../../util/json.ts';
import { headOf, objectsIn, openingOf } from '../documents.ts';

export interface Message {
  info: JsonObject;
  parts: JsonObject[];
}

export interface Session {
  info: JsonObject;
  messages: Message[];
}

export function isExport({ info }: JsonObject): boolean {
  const { id, time } = asObject(info);
  return asString(id)?.startsWith('ses_') === true && time !== undefined;
}

/** Reads only the start of the file. */
export function infoOfExport(path: string): JsonObject {
  return asObject(openingOf(headOf(path))[0]?.info);
}

export function sessionsInExport(path: string, warn: Warn): Session[] {
  return [...objectsIn(path, warn)].filter(isExport).map(({ info, messages }) => ({
    info: asObject(info),
    messages: asObjects(messages).map((message) => ({
      info: asObject(message.info),
      parts: asObjects(message.parts),
    })),
  }));
}
