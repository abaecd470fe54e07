// Claude Code wraps in tags whatever it adds to a user record. This is the only parser of them.
import type { NoticeKind } from '../../model/transcript.ts';
import { capitalise } from '../../util/text.ts';
import { noticePart, type NoticePart, type Part } from '../agent.ts';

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

function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start === -1 || end < start ? undefined : text.slice(start + tag.length + 2, end);
}

function notification(label: string, body: string): NoticePart {
  const summary = tagged(body, 'summary');
  const result = tagged(body, 'result');
  return {
    ...noticePart('notification', summary ? capitalise(summary) : label, result ?? body.trim()),
    isProse: result !== undefined,
    // The summary is already the label, and a preview of the rest would be raw tags.
    preview: result === undefined && /^\s*</.test(body) ? (tagged(body, 'event') ?? '') : undefined,
    callId: tagged(body, 'tool-use-id'),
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
    else parts.push(noticePart(notice, label, body.replace(/^\n|\n$/g, '')));
    text = text.slice(end + tag.length + 3).replace(/^\n+/, '');
  }
  for (const [opening, notice, label] of OPENINGS) {
    if (opening.test(text)) return [...parts, noticePart(notice, label, text.replace(opening, ''))];
  }
  return text.trim() === '' ? parts : [...parts, { kind: 'typed', text }];
}

/** How Claude Code words the prompt that hands a plan to a new session. */
export function handsOverPlan(prompt: string): boolean {
  return prompt.startsWith('Implement the following plan:');
}
