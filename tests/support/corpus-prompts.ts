// What people typed, counted straight from the source files, without any of Stemma's own rules.
import { readFileSync } from 'node:fs';

const parse = (line) => {
  try {
    return JSON.parse(line);
  } catch {
    return [];
  }
};

/** The text that opens with no tag, bracket or slash, as only a person's does. */
function plainTextOf(content) {
  const texts = typeof content === 'string' ? [content] : (content ?? []).map(({ text }) => text);
  return texts
    .filter(
      (text) => text && !/^\s*(?:<[a-z]|\[Request|\/\w|Operation stopped|Stop hook)/.test(text),
    )
    .join('\n\n')
    .trim();
}

/** How often each message was sent in a session's file: as a record, or else through the queue alone. */
export function typedMessages(file) {
  const [recorded, queued] = [new Map(), new Map()];
  const add = (counts, text, key) =>
    text && counts.set(text, (counts.get(text) ?? new Set()).add(key));
  const records = readFileSync(file, 'utf8').split('\n').flatMap(parse);
  records.forEach((record, at) => {
    const { type, operation, message, attachment, timestamp } = record;
    if (record.isSidechain || record.isMeta || record.isCompactSummary) return;
    if (type === 'user') add(recorded, plainTextOf(message.content), timestamp);
    if (attachment?.type === 'queued_command') add(recorded, plainTextOf(attachment.prompt), at);
    const next =
      operation === 'enqueue' &&
      records.slice(at).find((later) => later.operation && later.operation !== 'enqueue');
    if (next && next.operation !== 'popAll') add(queued, plainTextOf(record.content), at);
  });
  const texts = new Set([...recorded.keys(), ...queued.keys()]);
  return new Map(
    [...texts].map((text) => [
      text,
      Math.max(recorded.get(text)?.size ?? 0, queued.get(text)?.size ?? 0),
    ]),
  );
}
