// What a person has to read of a session: what was typed, and what was redacted but is no longer.
import type { Agent } from '../../agents/agent.ts';
import { keyOf, messageUuid, textOf, threadsOf, type StoredRecord } from '../../model/records.ts';
import type { ReviewedPrompt } from '../../model/review.ts';
import { redactionsIn } from '../../redact/combine.ts';
import { rewriteRecord } from '../../redact/walk.ts';
import type { StoredSession } from '../../store/read.ts';
import { everyThread, itemsOf, readTranscript } from '../../transcript/transcript.ts';
import type { Json } from '../../util/json.ts';
import { shorten } from '../../util/text.ts';

function typed(session: StoredSession): ReviewedPrompt[] {
  const transcript = readTranscript(session);
  return everyThread(transcript).flatMap((thread) =>
    itemsOf(thread).flatMap((item) =>
      item.kind === 'prompt' && (thread === transcript.main || item.byAuthor)
        ? { message: item.uuid, text: [item.command, item.text].filter(Boolean).join(' ') }
        : [],
    ),
  );
}

/** Typed into the queue and taken back. No page shows it, but the store holds it. */
function unsent(agent: Agent, { main }: StoredSession, sent: ReviewedPrompt[]): ReviewedPrompt[] {
  const known = sent.map(({ text }) => text);
  return main.flatMap((record) => {
    const text = agent.dependenceOf(record).isQueued ? textOf(record.content).trim() : '';
    // The program queues its own notifications too, in tags.
    if (text === '' || text.startsWith('<') || known.some((one) => one.includes(text))) return [];
    known.push(text);
    return { message: messageUuid(record), text, note: 'Typed, but not sent' as const };
  });
}

function linesOf(record: StoredRecord): string[] {
  const texts: string[] = [];
  rewriteRecord(record as unknown as Json, (text) => (texts.push(text), text));
  return texts.flatMap((text) => text.split('\n'));
}

/** A rule has gone, or this clone lacks it, and the source has brought the text back. */
function noLongerRedacted(session: StoredSession, pushed: StoredRecord[]): ReviewedPrompt[] {
  const countIn = (record: StoredRecord) => redactionsIn(JSON.stringify(record));
  const redacted = new Map(pushed.filter(countIn).map((record) => [keyOf(record), record]));
  return threadsOf(session)
    .flat()
    .flatMap((record) => {
      const before = redacted.get(keyOf(record));
      if (!before || record.withdrawn || countIn(record) >= countIn(before)) return [];
      const old = new Set(linesOf(before));
      const text = linesOf(record)
        .filter((line) => !old.has(line))
        .join('\n');
      return text
        ? {
            message: messageUuid(record),
            text: shorten(text, 2000),
            note: 'No longer redacted' as const,
          }
        : [];
    });
}

export function promptsToRead(
  agent: Agent,
  session: StoredSession,
  pushed: StoredRecord[],
): ReviewedPrompt[] {
  const old = new Set(pushed.map(messageUuid));
  const sent = typed(session);
  const fresh = [...sent, ...unsent(agent, session, sent)].filter(
    ({ message }) => !old.has(message),
  );
  return [...noLongerRedacted(session, pushed), ...fresh];
}
