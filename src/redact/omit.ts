// Whole kinds of content that are never stored, most of them by a team's choice.
import type { RedactionOptions } from '../config/schema.ts';
import {
  everyBlockOf,
  threadsOf,
  unwrap,
  type SessionContent,
  type StoredRecord,
} from '../model/records.ts';
import { asObject, asObjects, type JsonObject } from '../util/json.ts';
import { LEFT_OUT, trimmed } from './unknown-blocks.ts';

/** What a result's structured twin may keep: it ties the call to others, and repeats no output. */
const TIES = [
  'type',
  'status',
  'filePath',
  'agentId',
  'runId',
  'gitOperation',
  'totalDurationMs',
  'userModified',
];

const LOCAL_OUTPUT = /<((?:bash|local-command)-std(?:out|err))>[^]+?(?:<\/\1>|$)/g;
const NOTIFICATION = /<(?:task|agent)-notification[ >]/;
const BETWEEN_NOTIFICATIONS =
  /(?<=<\/(?:task|agent)-notification>)(?=\s*<(?:task|agent)-notification[ >])/;
/** Up to the last closing tag, since what a task printed may hold one. */
const REPORT = /<(result|event)>(?:[^]*<\/\1>|[^]*)/g;

function withoutReport(text: string): string {
  return NOTIFICATION.test(text) ? text.replace(REPORT, `<$1>${LEFT_OUT}</$1>`) : text;
}

function withoutOutput(text: string): string {
  if (!/^\s*</.test(text)) return text;
  const parts = text.replace(LOCAL_OUTPUT, `<$1>${LEFT_OUT}</$1>`).split(BETWEEN_NOTIFICATIONS);
  return parts.map(withoutReport).join('');
}

function omitFromBlock(block: JsonObject, options: RedactionOptions): void {
  const { thinking, toolOutput, images } = options;
  if (block.type === 'unknown' && block.block) block.block = trimmed(block.block, options);
  if (thinking && block.type === 'thinking') block.thinking = '';
  if (images && block.type === 'image') block.file = undefined;
  if (toolOutput && block.type === 'tool_result')
    Object.assign(block, { content: LEFT_OUT, file: undefined });
  if (toolOutput && typeof block.text === 'string') block.text = withoutOutput(block.text);
  for (const inner of asObjects(block.content)) omitFromBlock(inner, options);
}

function omitOutput(record: StoredRecord): void {
  const { message, toolUseResult, content, attachment } = record;
  if (typeof message?.content === 'string') message.content = withoutOutput(message.content);
  if (typeof content === 'string') record.content = withoutOutput(content);
  if (typeof attachment?.prompt === 'string') attachment.prompt = withoutOutput(attachment.prompt);
  if (toolUseResult) {
    record.toolUseResult = Object.fromEntries(
      Object.entries(asObject(toolUseResult)).filter(([name]) => TIES.includes(name)),
    );
  }
}

/** In place. The store drops the files that no record names any more. */
export function omit(content: SessionContent, options: RedactionOptions): void {
  for (const record of threadsOf(content).flat()) {
    for (const block of everyBlockOf(record)) omitFromBlock(block, options);
    if (options.toolOutput) omitOutput(unwrap(record));
  }
}
