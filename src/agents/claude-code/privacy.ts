// Where Claude Code keeps further copies of what was said, read or printed.
import { everyBlockOf, LEFT_OUT, unwrap, type StoredRecord } from '../../model/records.ts';
import { distinct } from '../../util/collections.ts';
import { asObject } from '../../util/json.ts';
import type { Dependence } from '../agent.ts';
import { isCaveat } from './records.ts';
import { partsOf } from './speakers.ts';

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

const HANDED_BACK =
  /(<agent-message[^>\n]{0,1000}>\s*\[Subagent hand-back\])[^]*?(<\/agent-message>|$)/g;

function withoutOutput(whole: string): string {
  const text = whole.replace(HANDED_BACK, `$1 The report follows:\n${LEFT_OUT}\n$2`);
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
  const parts = partsOf(unwrap(record));
  const [first] = parts;
  const about = parts.flatMap((part) =>
    'about' in part ? [part.about?.callId, part.about?.taskId] : [],
  );
  const isExpansion = isMeta === true && first?.kind === 'notice';
  const isQueued = record.type === 'queue-operation' || attachment !== undefined;
  const isReport = about.length > 0 || record.toolUseResult?.agentId !== undefined;
  return {
    reportsOn: distinct([sourceToolUseID, parentToolUseID, toolUseId, ...about]),
    isExpansion,
    followsCommand: isExpansion
      ? !isCaveat(record)
      : first?.kind === 'notice' && first.notice === 'output',
    isQueued,
    isRelay: isQueued || isReport || isExpansion || record.isCompactSummary === true,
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
