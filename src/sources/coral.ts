// The threads in which Anemoi's and Coral's agents talk. One run's threads make one session.
import type { StoredRecord } from '../model/records.ts';
import { compare, groupBy } from '../util/collections.ts';
import { derivedUuid } from '../util/ids.ts';
import { asArray, asObject, asObjects, asString, type JsonObject } from '../util/json.ts';
import { historiesIn, message, remark, title, uuidIn } from './compose.ts';
import { toIsoTime } from './pick.ts';
import { emptySession, type Format, type SourceSession } from './source.ts';

function isMessage(object: JsonObject): boolean {
  return 'threadId' in object && ('senderId' in object || 'senderName' in object);
}

function isThread(object: JsonObject): boolean {
  return 'id' in object && 'name' in object && ('creatorId' in object || 'creatorName' in object);
}

function threadsIn(run: JsonObject): JsonObject[] {
  const loose = asObjects(run.messages);
  const gathered = [...groupBy(loose.filter(isMessage), ({ threadId }) => threadId)].map(
    ([id, messages]) => ({ id, name: messages[0]?.threadName, messages }),
  );
  const startOf = (thread: JsonObject) =>
    toIsoTime(thread.timestamp ?? asObjects(thread.messages)[0]?.timestamp) ?? 'later';
  return [...asObjects(run.threads), ...loose.filter(isThread), ...gathered].sort((a, b) =>
    compare(startOf(a), startOf(b)),
  );
}

function recordsOf(thread: JsonObject, session: SourceSession): StoredRecord[] {
  const uuid = uuidIn(session.id, thread.id);
  const messages = asObjects(thread.messages).map((one, at) => {
    const mentions = asArray(one.mentions ?? one.mentionNames).flatMap((to) => asString(to) ?? []);
    const speaker = asString(one.senderId ?? one.senderName) ?? 'Agent';
    return message('assistant', one.content ?? one.text, session, {
      uuid: uuidIn(uuid, one.id ?? at),
      timestamp: toIsoTime(one.timestamp),
      speaker: mentions.length > 0 ? `${speaker} to ${mentions.join(', ')}` : speaker,
    });
  });
  const summary = asString(thread.summary ?? asObject(thread.state).summary);
  const closing = { uuid: derivedUuid(`${uuid}/summary`), speaker: 'Summary of the thread' };
  return [
    { ...remark(`Thread: ${asString(thread.name) ?? 'unnamed'}`), uuid },
    ...messages,
    ...(summary ? [message('assistant', summary, session, closing)] : []),
  ];
}

export const coral: Format = {
  name: 'coral',
  label: 'Anemoi or Coral',
  recognises: (object) =>
    'answerAttempt' in object ||
    [object, ...asObjects(object.threads)].some(isThread) ||
    [object, ...asObjects(object.messages)].some(isMessage),
  *read(group, report) {
    const isLoose = (object: JsonObject) => isMessage(object) || isThread(object);
    for (const { history: run } of historiesIn(group, report, isLoose)) {
      const threads = threadsIn(run);
      const { sessionId, questionId, answer, justification } = asObject(run.answerAttempt);
      const ownId = asObject(run.base).id ?? (sessionId && [sessionId, questionId ?? null]);
      const id = uuidIn(group.format, ownId ?? threads[0]?.id);
      const session = emptySession(id, group.format);
      // The benchmark's reference answer stands beside its question, and is left out.
      const question = asString(asObject(run.question).Question);
      const answered = [answer, justification].flatMap((text) => asString(text) ?? []).join('\n\n');
      const as = (speaker: string) => ({ speaker, uuid: derivedUuid(`${id}/${speaker}`) });
      session.main = [
        ...(question
          ? [message('user', question, session, as('Question'))]
          : title(threads[0]?.name)),
        ...threads.flatMap((thread) => recordsOf(thread, session)),
        ...(answered ? [message('assistant', answered, session, as('Answer'))] : []),
      ];
      yield session;
    }
  },
};
