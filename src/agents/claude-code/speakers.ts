// Who said what in a record. Most user records were not typed by anyone. The record's own marks
// decide where it has any, and otherwise the tags in its text.
import { textOf, toBlocks, type StoredRecord } from '../../model/records.ts';
import { formatNumber } from '../../util/format.ts';
import { asNumber, asObject, asString, type Json, type JsonObject } from '../../util/json.ts';
import { capitalise } from '../../util/text.ts';
import { noticePart, type NoticePart, type Part, type TypedPart } from '../agent.ts';
import { plainPart } from '../calls.ts';
import { withPastes } from './pastes.ts';
import { splitReminders } from './results.ts';
import { parseTags, untaggedMessage, wrapperTagsIn } from './tags.ts';

type Sender = 'author' | 'person' | 'agent' | 'program';

/** By `origin.kind`, as the Agent SDK's `SDKMessageOrigin` lists them. */
const ORIGINS = new Map<unknown, Sender | undefined>([
  ['human', 'author'],
  ['channel', 'person'],
  ['peer', 'agent'],
  ['coordinator', 'agent'],
  ['observer', 'agent'],
  ['task-notification', 'program'],
  ['auto-continuation', 'program'],
  ['observer-activity', 'program'],
  ['unclassified', undefined],
]);

function compaction({ compactMetadata }: StoredRecord): NoticePart {
  const how = compactMetadata?.trigger === 'auto' ? ' automatically' : '';
  const tokens = asNumber(compactMetadata?.preTokens);
  const size = tokens ? `, at ${formatNumber(tokens)} tokens` : '';
  return noticePart('compaction', `Compacted${how}${size}`);
}

function hookOutput({ attachment = {} }: StoredRecord): NoticePart {
  const { hookName, content, stderr, blockingError } = attachment;
  const text = content ?? stderr ?? asObject(blockingError).blockingError ?? blockingError;
  return noticePart('hook', `Hook ${asString(hookName) ?? 'output'}`, asString(text));
}

/** The notice that a whole record amounts to, if it is one. */
function wholeNotice(record: StoredRecord): NoticePart | undefined {
  const text = () => textOf(contentOf(record));
  if (record.subtype === 'compact_boundary') return compaction(record);
  if (record.subtype === 'remark')
    return noticePart('other', record.description ?? 'Notice', text());
  if (record.isCompactSummary)
    return { ...noticePart('summary', 'Summary that Claude kept', text()), isProse: true };
  if (record.isApiErrorMessage) return noticePart('error', 'API error', text());
  if (record.attachment && record.attachment.type !== 'queued_command') return hookOutput(record);
  if (record.type !== 'system' || !record.content || record.subtype === 'local_command') return;
  if (record.subtype === 'away_summary')
    return { ...noticePart('other', 'Recap', text()), isRecap: true };
  const label = record.subtype === 'scheduled_task_fire' ? 'Scheduled task' : 'Notice';
  return noticePart('other', label, text());
}

export function contentOf(record: StoredRecord): Json | undefined {
  return record.attachment?.prompt ?? record.message?.content ?? record.content;
}

function originOf(record: StoredRecord): JsonObject {
  return asObject(record.origin ?? record.attachment?.origin);
}

/** Undefined when the record has no marks, as in versions before 2.1. */
function markedSender(record: StoredRecord): Sender | undefined {
  const { isMeta, promptSource, rowSource, attachment } = record;
  const { kind } = originOf(record);
  // An origin that is new to us is surely not the author.
  const sender = kind === undefined || ORIGINS.has(kind) ? ORIGINS.get(kind) : 'program';
  if (sender !== undefined && sender !== 'author') return sender;
  if (isMeta ?? attachment?.isMeta) return 'program';
  if (sender ?? promptSource === 'typed') return 'author';
  const isProgram =
    promptSource === 'system' ||
    (rowSource === 'harness' && promptSource === undefined) ||
    attachment?.commandMode === 'task-notification';
  return isProgram ? 'program' : undefined;
}

function partsOfText(whole: string, record: StoredRecord, sender: Sender | undefined): Part[] {
  const { parts, rest, hasOtherSender } = parseTags(whole, sender === 'author');
  if (rest.trim() === '') return parts;
  if (hasOtherSender) return [...parts, noticePart('reminder', 'Reminder', rest)];
  if (record.type === 'system') return [...parts, noticePart('output', 'Output', rest)];
  if (sender === 'program') return [...parts, noticePart('other', 'Notice', rest)];

  const { name, server, senderTaskId, kind } = originOf(record);
  if (sender === 'agent') {
    const unnamed = kind === 'peer' ? undefined : capitalise(asString(kind) ?? '');
    return [
      ...parts,
      untaggedMessage(rest, asString(name ?? senderTaskId) ?? unnamed, asString(senderTaskId)),
    ];
  }
  const speaker = sender === 'person' ? `Someone on ${asString(server) ?? 'a channel'}` : undefined;
  const { body, reminders } = splitReminders(rest);
  const appended = reminders.map((text) => noticePart('reminder', 'Reminder', text));
  return [
    ...parts,
    { kind: 'typed', speaker, byAuthor: sender === 'author', text: body },
    ...appended,
  ];
}

/** What the author typed in a record is one prompt, even in several blocks. */
function joinTyped(parts: Part[]): Part[] {
  const own = parts.filter(
    (part): part is TypedPart => part.kind === 'typed' && part.speaker === undefined,
  );
  return parts.flatMap((part): Part | [] => {
    if (part.kind === 'command') return { ...part, text: withPastes(part.text).text };
    if (part.kind !== 'typed' || part.speaker !== undefined) return part;
    return own[0] === part
      ? { ...part, ...withPastes(own.map(({ text }) => text).join('\n\n')) }
      : [];
  });
}

const isSaid = ({ kind }: Part) => kind === 'typed' || kind === 'message';

export function partsOf(record: StoredRecord): Part[] {
  const whole = wholeNotice(record);
  if (whole || record.type === 'assistant') return whole ? [whole] : [];

  const sender = markedSender(record);
  const content = contentOf(record);
  const blocks = toBlocks(content);
  const hasSeveralTexts = blocks.filter(({ type }) => type === 'text').length > 1;
  const parts = blocks.flatMap((block) => {
    const text = asString(block.text) ?? '';
    // What arrived while the author was typing shares their record, in a block of its own.
    const added = hasSeveralTexts && sender === 'author' ? parseTags(text, false) : undefined;
    if (added?.hasOtherSender && added.rest.trim() === '') return added.parts;
    if (block.type === 'text') return partsOfText(text, record, sender);
    return block.type === 'image' || block.type === 'tool_result' ? [] : [plainPart(block)];
  });

  if (record.type === 'user' && record.isMeta && !parts.some(isSaid)) {
    const [only, second] = parts;
    const isTagged = only?.kind === 'notice' && only.notice !== 'other' && !second;
    const part = isTagged ? only : noticePart('expansion', 'Added to the prompt', textOf(content));
    return [record.sourceToolUseID ? { ...part, about: { callId: record.sourceToolUseID } } : part];
  }
  // A person can send a picture or a document with no words.
  const hasFile = blocks.some(
    ({ type }) => type === 'image' || (type === 'document' && !hasResult(record)),
  );
  if (hasFile && !parts.some((part) => isSaid(part) || part.kind === 'command'))
    parts.push(sender === 'program' ? noticePart('other', 'Image') : { kind: 'typed', text: '' });
  return joinTyped(parts);
}

function hasResult(record: StoredRecord): boolean {
  return toBlocks(record.message?.content).some(({ type }) => type === 'tool_result');
}

/** These end the session, often before their output is recorded. */
const LEAVES = /^\/(?:exit|quit|clear)$/;

export function promptsIn(records: StoredRecord[]): Set<StoredRecord> {
  const messages = records.filter((record) => record.message ?? record.subtype === 'local_command');
  return new Set(
    messages.filter((record, index) => {
      if (record.type !== 'user' || hasResult(record)) return false;
      const parts = partsOf(record);
      const command = parts.find((part) => part.kind === 'command');
      if (!command) return parts.some((part) => part.kind === 'typed');
      if (markedSender(record) === 'program' || LEAVES.test(command.name)) return false;
      if (command.name === '/goal' && command.text !== '') return true;
      // A built-in command is answered by the program, and never reaches the model.
      const next = messages[index + 1];
      const [following] = next && !next.isMeta ? partsOf(next) : [];
      return following?.kind !== 'notice' || following.notice !== 'output';
    }),
  );
}

export function unknownNamesIn(record: StoredRecord): string[] {
  if (record.type !== 'user' && record.attachment?.type !== 'queued_command') return [];
  const kind = asString(originOf(record).kind);
  // A subagent's task, an expansion and a summary are prose by a model or a skill, with any tags.
  const isProse =
    record.isSidechain ?? record.isCompactSummary ?? (record.isMeta && kind === undefined);
  const texts = isProse
    ? []
    : toBlocks(contentOf(record)).flatMap(({ text }) => asString(text) ?? []);
  const tags = texts.flatMap((text) => wrapperTagsIn(withPastes(parseTags(text, false).rest).text));
  return [
    ...(kind === undefined || ORIGINS.has(kind) ? [] : [`origin ${kind}`]),
    ...tags.map((tag) => `tag ${tag}`),
  ];
}
