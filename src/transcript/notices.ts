// Records that neither side of the conversation wrote.
import { textOf, type StoredRecord } from '../model/records.ts';
import { formatNumber } from '../util/format.ts';
import { asNumber, asObject, asString } from '../util/json.ts';
import { partsOfText, type InjectedPart } from './classify.ts';
import type { NoticeKind } from './types.ts';

export const WITHDRAWN_LABEL = 'This message was withdrawn';

const WITH_A_PLACE = new Set(['user', 'assistant', 'system', 'attachment', 'queue-operation']);

const SYSTEM_LABELS = new Map([
  ['away_summary', 'Recap'],
  ['scheduled_task_fire', 'Scheduled task'],
]);

function notice(kind: NoticeKind, label: string, text = '', isProse = false): InjectedPart {
  return { kind: 'notice', notice: kind, label, text, isProse };
}

function compaction({ compactMetadata }: StoredRecord): InjectedPart {
  const how = compactMetadata?.trigger === 'auto' ? ' automatically' : '';
  const tokens = asNumber(compactMetadata?.preTokens);
  return notice(
    'compaction',
    `Compacted${how}${tokens ? `, at ${formatNumber(tokens)} tokens` : ''}`,
  );
}

function hookOutput({ attachment = {} }: StoredRecord): InjectedPart {
  const { hookName, content, stderr, blockingError } = attachment;
  const text = content ?? stderr ?? asObject(blockingError).blockingError ?? blockingError;
  return notice('hook', `Hook ${asString(hookName) ?? 'output'}`, asString(text));
}

function injected(text: string): InjectedPart {
  const [first, second] = partsOfText(text);
  return first?.kind === 'notice' && !second
    ? first
    : notice('expansion', 'Added to the prompt', text);
}

/** The notice that a whole record amounts to, if it is one. */
export function noticeOf(record: StoredRecord): InjectedPart | undefined {
  const text = () => textOf(record.message?.content ?? record.content);
  if (record.withdrawn)
    return WITH_A_PLACE.has(record.type) ? notice('withdrawn', WITHDRAWN_LABEL) : undefined;
  if (record.subtype === 'compact_boundary') return compaction(record);
  if (record.subtype === 'remark') return notice('other', record.description ?? 'Notice', text());
  if (record.isCompactSummary) return notice('summary', 'Summary that Claude kept', text(), true);
  if (record.isApiErrorMessage) return notice('error', 'API error', text());
  if (record.attachment && record.attachment.type !== 'queued_command') return hookOutput(record);
  if (record.type === 'user' && record.isMeta) return injected(text());
  if (record.type !== 'system' || !record.content || record.subtype === 'local_command') return;
  return notice('other', SYSTEM_LABELS.get(record.subtype ?? '') ?? 'Notice', text());
}
