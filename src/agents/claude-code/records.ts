// Who wrote a record. Most user records were not typed by anyone.
import { blocksOf, textOf, toBlocks, type StoredRecord } from '../../model/records.ts';
import { formatNumber } from '../../util/format.ts';
import { asNumber, asObject, asString } from '../../util/json.ts';
import { noticePart, type NoticePart, type Part } from '../agent.ts';
import { partsOfText } from './tags.ts';

const SYNTHETIC_MODEL = '<synthetic>';
const SYSTEM_LABELS = new Map([
  ['away_summary', 'Recap'],
  ['scheduled_task_fire', 'Scheduled task'],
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

function injected(text: string): NoticePart {
  const [first, second] = partsOfText(text);
  return first?.kind === 'notice' && !second
    ? first
    : noticePart('expansion', 'Added to the prompt', text);
}

export function noticeOf(record: StoredRecord): NoticePart | undefined {
  const text = () => textOf(record.message?.content ?? record.content);
  if (record.subtype === 'compact_boundary') return compaction(record);
  if (record.subtype === 'remark')
    return noticePart('other', record.description ?? 'Notice', text());
  if (record.isCompactSummary)
    return { ...noticePart('summary', 'Summary that Claude kept', text()), isProse: true };
  if (record.isApiErrorMessage) return noticePart('error', 'API error', text());
  if (record.attachment && record.attachment.type !== 'queued_command') return hookOutput(record);
  if (record.type === 'user' && record.isMeta)
    return { ...injected(text()), callId: record.sourceToolUseID };
  if (record.type !== 'system' || !record.content || record.subtype === 'local_command') return;
  return noticePart('other', SYSTEM_LABELS.get(record.subtype ?? '') ?? 'Notice', text());
}

function partsOfRecord(record: StoredRecord): Part[] {
  if (record.isMeta || record.isCompactSummary) return [];
  const content = record.type === 'user' ? record.message?.content : record.content;
  return toBlocks(content).flatMap((block) => partsOfText(asString(block.text) ?? ''));
}

function hasBlock(record: StoredRecord, ...types: string[]): boolean {
  return toBlocks(record.message?.content).some(({ type }) => types.includes(asString(type) ?? ''));
}

export function promptsIn(records: StoredRecord[]): Set<StoredRecord> {
  const messages = records.filter((record) => record.message ?? record.subtype === 'local_command');
  return new Set(
    messages.filter((record, index) => {
      if (record.type !== 'user' || record.isMeta || record.isCompactSummary) return false;
      if (hasBlock(record, 'tool_result')) return false;
      const parts = partsOfRecord(record);
      const command = parts.find((part) => part.kind === 'command');
      if (!command) {
        return parts.some((part) => part.kind === 'typed') || hasBlock(record, 'image', 'document');
      }
      if (command.name === '/goal' && command.text !== '') return true;
      const next = messages[index + 1];
      const [following] = next && next.type !== 'assistant' ? partsOfRecord(next) : [];
      return following?.kind !== 'notice' || following.notice !== 'output';
    }),
  );
}

export function isReply(record: StoredRecord): boolean {
  return (
    record.type === 'assistant' && !!record.message && record.message.model !== SYNTHETIC_MODEL
  );
}

/** The warning that Claude Code puts before the output of a local command. */
export function isCaveat(record: StoredRecord): boolean {
  const text = record.isMeta ? textOf(record.message?.content) : '';
  return text.startsWith('Caveat:') || text.startsWith('<local-command-caveat>');
}

export function isHidden(record: StoredRecord): boolean {
  const { model, content } = record.message ?? {};
  return (
    isCaveat(record) ||
    (model === SYNTHETIC_MODEL &&
      textOf(content) === 'No response requested.' &&
      !record.isApiErrorMessage)
  );
}

/** Other sources can lack the prompt. The first thing said, or done, then stands for it. */
function firstWords(records: StoredRecord[]): string | undefined {
  const replies = records.filter(
    (record) => (record.provisional ?? record.speaker) && isReply(record),
  );
  if (replies.length === 0 || promptsIn(records).size > 0) return undefined;
  return replies
    .flatMap(blocksOf)
    .map(({ text, input }) => asString(text ?? asObject(input).description)?.replace(/^\s*#+ /, ''))
    .find((words) => words?.trim());
}

export function recordedTitle(records: StoredRecord[]): string | undefined {
  const lineOf = new Map(records.map((record, line) => [record.uuid, line]));
  // Summaries arrive in any order, so the one that covers the most counts as the last.
  const summaries = records
    .filter(({ summary }) => summary !== undefined && !summary.startsWith('API Error'))
    .sort((a, b) => (lineOf.get(a.leafUuid) ?? 0) - (lineOf.get(b.leafUuid) ?? 0));
  return [
    records.findLast((record) => record.type === 'custom-title')?.customTitle,
    records.findLast((record) => record.type === 'ai-title')?.aiTitle,
    summaries.at(-1)?.summary,
    firstWords(records),
  ].find((title) => title?.trim());
}
