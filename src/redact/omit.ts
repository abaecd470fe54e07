// Whole kinds of content that a team may choose never to store.
import type { RedactionOptions } from '../config/schema.ts';
import { asObject, type JsonObject } from '../model/json.ts';
import {
  everyBlockOf,
  threadsOf,
  unwrap,
  type SessionContent,
  type StoredRecord,
} from '../model/records.ts';

const LEFT_OUT = '[left out]';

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

function withoutLocalOutput(text: string): string {
  return text.startsWith('<') ? text.replace(LOCAL_OUTPUT, `<$1>${LEFT_OUT}</$1>`) : text;
}

function omitFromBlock(
  block: JsonObject,
  { thinking, toolOutput, images }: RedactionOptions,
): void {
  if (thinking && block.type === 'thinking') block.thinking = '';
  if (images && block.type === 'image') block.file = undefined;
  if (toolOutput && block.type === 'tool_result')
    Object.assign(block, { content: LEFT_OUT, file: undefined });
  if (toolOutput && typeof block.text === 'string') block.text = withoutLocalOutput(block.text);
}

function omitOutput(record: StoredRecord): void {
  const { message, toolUseResult, content } = record;
  if (typeof message?.content === 'string') message.content = withoutLocalOutput(message.content);
  if (typeof content === 'string') record.content = withoutLocalOutput(content);
  if (toolUseResult) {
    record.toolUseResult = Object.fromEntries(
      Object.entries(asObject(toolUseResult)).filter(([name]) => TIES.includes(name)),
    );
  }
}

function omitsAnything({ thinking, toolOutput, images }: RedactionOptions): boolean {
  return thinking || toolOutput || images;
}

/** In place. The store drops the files that no record names any more. */
export function omit(content: SessionContent, options: RedactionOptions): void {
  for (const record of omitsAnything(options) ? threadsOf(content).flat() : []) {
    for (const block of everyBlockOf(record)) omitFromBlock(block, options);
    if (options.toolOutput) omitOutput(unwrap(record));
  }
}
