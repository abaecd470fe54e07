// Most user records were not typed by anyone. This tells them apart.
import { SYNTHETIC_MODEL, toBlocks, type StoredRecord } from '../model/records.ts';
import { asString } from '../util/json.ts';
import { capitalise } from '../util/text.ts';
import type { NoticeKind } from './types.ts';

export interface InjectedPart {
  kind: 'notice';
  notice: NoticeKind;
  label: string;
  text: string;
  isProse?: boolean;
  /** The call that a notification reports on. */
  toolUseId?: string | undefined;
}

export type Part =
  { kind: 'typed'; text: string } | { kind: 'command'; name: string; text: string } | InjectedPart;

const TAGS = new Map<string, [NoticeKind, string]>([
  ['system-reminder', ['reminder', 'Reminder']],
  ['ide_opened_file', ['reminder', 'Open in the editor']],
  ['ide_selection', ['reminder', 'Selected in the editor']],
  ['ide_diagnostics', ['reminder', 'Editor diagnostics']],
  ['local-command-stdout', ['output', 'Output']],
  ['local-command-stderr', ['output', 'Error output']],
  ['bash-input', ['shell', 'Shell command']],
  ['bash-stdout', ['output', 'Output']],
  ['bash-stderr', ['output', 'Error output']],
  ['task-notification', ['notification', 'Background task']],
  ['agent-notification', ['notification', 'Background agent']],
  ['teammate-message', ['notification', 'Message from a team agent']],
  ['session-start-hook', ['hook', 'Session start hook']],
  ['user-prompt-submit-hook', ['hook', 'Prompt hook']],
  ['tick', ['hook', 'Timer']],
  ['goal', ['hook', 'Goal']],
]);

const OPENINGS: [RegExp, NoticeKind, string][] = [
  [/^\[Request interrupted by user[^\]\n]*\]\s*/, 'interruption', 'Interrupted'],
  [/^Operation stopped by hook:\s*/, 'hook', 'Stopped by a hook'],
  [/^Stop hook feedback:\s*/, 'hook', 'Stop hook'],
];

export function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start === -1 || end < start ? undefined : text.slice(start + tag.length + 2, end);
}

function notification(label: string, body: string): InjectedPart {
  const summary = tagged(body, 'summary');
  const result = tagged(body, 'result');
  return {
    kind: 'notice',
    notice: 'notification',
    label: summary ? capitalise(summary) : label,
    text: result ?? body.trim(),
    isProse: result !== undefined,
    toolUseId: tagged(body, 'tool-use-id'),
  };
}

/** Tags count only at the start of a text, since prose can quote them. */
export function partsOfText(whole: string): Part[] {
  const parts: Part[] = [];
  let text = whole;
  for (let match; (match = /^\s*<([a-z_-]{1,30})(?: [^>\n]{0,300})?>/.exec(text));) {
    const [opening, tag = ''] = match;
    const name = tag.startsWith('command-') ? tagged(text, 'command-name')?.trim() : undefined;
    if (name !== undefined) {
      const args = tagged(text, 'command-args')?.trim() ?? '';
      return [...parts, { kind: 'command', name: name.replace(/^\/?/, '/'), text: args }];
    }
    const known = TAGS.get(tag);
    const end = text.indexOf(`</${tag}>`);
    if (!known || end === -1) break;
    const [notice, label] = known;
    const body = text.slice(opening.length, end);
    if (notice === 'notification') parts.push(notification(label, body));
    else parts.push({ kind: 'notice', notice, label, text: body.replace(/^\n|\n$/g, '') });
    text = text.slice(end + tag.length + 3).replace(/^\n+/, '');
  }
  for (const [opening, notice, label] of OPENINGS) {
    if (!opening.test(text)) continue;
    return [...parts, { kind: 'notice', notice, label, text: text.replace(opening, '') }];
  }
  return text.trim() === '' ? parts : [...parts, { kind: 'typed', text }];
}

function partsOfRecord(record: StoredRecord): Part[] {
  if (record.isMeta || record.isCompactSummary) return [];
  const content = record.type === 'user' ? record.message?.content : record.content;
  return toBlocks(content).flatMap((block) => partsOfText(asString(block.text) ?? ''));
}

function hasBlock(record: StoredRecord, ...types: string[]): boolean {
  return toBlocks(record.message?.content).some(({ type }) => types.includes(asString(type) ?? ''));
}

/** The user records of one thread that open a turn. */
export function promptsOf(records: StoredRecord[]): Set<StoredRecord> {
  const spoken = records.filter((record) => record.message ?? record.subtype === 'local_command');
  return new Set(
    spoken.filter((record, index) => {
      if (record.type !== 'user' || record.isMeta || record.isCompactSummary) return false;
      if (hasBlock(record, 'tool_result')) return false;
      const parts = partsOfRecord(record);
      const command = parts.find((part) => part.kind === 'command');
      if (!command) {
        return parts.some((part) => part.kind === 'typed') || hasBlock(record, 'image', 'document');
      }
      if (command.name === '/goal' && command.text !== '') return true;
      const next = spoken[index + 1];
      const [following] = next && next.type !== 'assistant' ? partsOfRecord(next) : [];
      return following?.kind !== 'notice' || following.notice !== 'output';
    }),
  );
}

/** An assistant line that came from a model, and was not made up locally. */
export function isReply(record: StoredRecord): boolean {
  return (
    record.type === 'assistant' && !!record.message && record.message.model !== SYNTHETIC_MODEL
  );
}

export function holdsConversation(records: StoredRecord[]): boolean {
  return records.some(isReply) || promptsOf(records).size > 0;
}
