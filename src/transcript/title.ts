import { blocksOf, handsOverPlan, type StoredRecord } from '../model/records.ts';
import { asObject, asString } from '../util/json.ts';
import { shorten } from '../util/text.ts';
import { isReply, promptsOf } from './classify.ts';
import type { Prompt } from './types.ts';

const TITLE_LENGTH = 90;

/** Other sources can lack the prompt. The first thing said, or done, then stands for it. */
function firstWords(records: StoredRecord[]): string | undefined {
  const replies = records.filter(
    (record) => (record.provisional ?? record.speaker) && isReply(record),
  );
  if (replies.length === 0 || promptsOf(records).size > 0) return undefined;
  return replies
    .flatMap(blocksOf)
    .map(({ text, input }) => asString(text ?? asObject(input).description)?.replace(/^\s*#+ /, ''))
    .find((words) => words?.trim());
}

/** The title that a person or Claude Code gave the session, or one for a session with no prompt. */
export function givenTitle(records: StoredRecord[]): string | undefined {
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
  ]
    .map((title) => shorten(title ?? '', TITLE_LENGTH))
    .find(Boolean);
}

export function promptText({ command, text }: Prompt): string {
  return command ? `${command} ${text}`.trimEnd() : text;
}

/** A prompt in one line: a plan by its heading, and a slash command with its arguments. */
export function promptTitle(prompt: Prompt, length = TITLE_LENGTH): string {
  const heading = handsOverPlan(prompt.text) ? /^#+ (.+)/m.exec(prompt.text)?.[1] : undefined;
  const text = heading ?? promptText(prompt).replace(/^\s*#+ /, '');
  return shorten(text, length) || (prompt.images.length > 0 ? 'An image' : 'An attachment');
}

export function tagsOf(records: StoredRecord[]): string[] {
  const tag = records.findLast((record) => record.type === 'tag')?.tag?.trim();
  return tag ? [tag] : [];
}
