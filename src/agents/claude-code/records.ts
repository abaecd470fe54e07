// Which records are replies, which are hidden, and which give the session its title.
import { blocksOf, textOf, type StoredRecord } from '../../model/records.ts';
import { asObject, asString } from '../../util/json.ts';
import { promptsIn } from './speakers.ts';

export const SYNTHETIC_MODEL = '<synthetic>';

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
