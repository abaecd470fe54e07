// Where Claude Code keeps further copies of what was said, read or printed.
import { everyBlockOf, LEFT_OUT, textOf, unwrap, type StoredRecord } from '../../model/records.ts';
import { distinct } from '../../util/collections.ts';
import { asObject } from '../../util/json.ts';
import type { Dependence } from '../agent.ts';
import { isCaveat } from './records.ts';
import { partsOfText } from './tags.ts';

/** The fields of a structured result that link its call to other things, and repeat no output. */
const LINKING_FIELDS = [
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

function withoutOutput(text: string): string {
  if (!/^\s*</.test(text)) return text;
  const leftOut = `<$1>${LEFT_OUT}</$1>`;
  const parts = text.replace(LOCAL_OUTPUT, leftOut).split(BETWEEN_NOTIFICATIONS);
  return parts.map((one) => (NOTIFICATION.test(one) ? one.replace(REPORT, leftOut) : one)).join('');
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
      Object.entries(asObject(toolUseResult)).filter(([name]) => LINKING_FIELDS.includes(name)),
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
  // A report that quotes the closing tag makes the parsed id run on past the real one.
  const notified = notice?.callId?.split('<', 1)[0];
  return {
    calls: distinct([sourceToolUseID, parentToolUseID, toolUseId, notified]),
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
