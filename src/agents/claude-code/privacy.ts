// Where Claude Code keeps further copies of what was said, read or printed.
import { everyBlockOf, LEFT_OUT, textOf, unwrap, type StoredRecord } from '../../model/records.ts';
import { distinct } from '../../util/collections.ts';
import { asObject } from '../../util/json.ts';
import type { Dependence } from '../agent.ts';
import { isCaveat } from './records.ts';
import { partsOfText } from './tags.ts';

/** The fields of a structured result that tie its call to others, and repeat no output. */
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

export function omitOutput(wrapper: StoredRecord): void {
  for (const block of everyBlockOf(wrapper))
    if (typeof block.text === 'string') block.text = withoutOutput(block.text);
  const record = unwrap(wrapper);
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

export function dependenceOf(record: StoredRecord): Dependence {
  const { sourceToolUseID, parentToolUseID, toolUseId, isMeta, attachment } = record;
  const { message, content } = unwrap(record);
  const [first] = partsOfText(textOf(message?.content ?? content ?? attachment?.prompt));
  const notice = first?.kind === 'notice' ? first : undefined;
  const isQueued = record.type === 'queue-operation' || attachment !== undefined;
  const isReport = notice?.notice === 'notification' || record.toolUseResult?.agentId !== undefined;
  return {
    calls: distinct([sourceToolUseID, parentToolUseID, toolUseId, notice?.callId]),
    followsCommand: isMeta ? !isCaveat(record) : notice?.notice === 'output',
    isQueued,
    isRelay: isQueued || isReport || isMeta === true || record.isCompactSummary === true,
  };
}

export function carriesFile(result: StoredRecord): boolean {
  return Boolean(unwrap(result).toolUseResult?.originalFile);
}

export function dropFile(result: StoredRecord): void {
  Object.assign(unwrap(result).toolUseResult ?? {}, {
    originalFile: undefined,
    originalFileWithdrawn: true,
  });
}
