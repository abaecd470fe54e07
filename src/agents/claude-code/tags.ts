// Claude Code wraps in tags whatever it adds to a user record. This is the only parser of them.
import type { NoticeKind } from '../../model/transcript.ts';
import { distinct } from '../../util/collections.ts';
import { asObject, asString, parseJson } from '../../util/json.ts';
import { baseName } from '../../util/paths.ts';
import { capitalise } from '../../util/text.ts';
import { noticePart, type Part } from '../agent.ts';
import { HAND_BACK, splitHandBack } from './tools/subagents.ts';

/** An opening tag's attributes. */
type Attributes = (name: string) => string | undefined;
type TagReader = (body: string, attribute: Attributes) => Part | Part[];

function notice(kind: NoticeKind, label: string): TagReader {
  return (body) => noticePart(kind, label, body);
}

/** Recent versions escape what they put in a tag, and older ones do not. */
function unescaped(text: string): string {
  if (/[<>]/.test(text)) return text;
  return text
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&quot;', '"')
    .replaceAll('&amp;', '&');
}

/** A field's text. One that holds a report or an event may quote its own closing tag. */
function field(text: string, tag: string, mayQuote = false): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = mayQuote ? text.lastIndexOf(`</${tag}>`) : text.indexOf(`</${tag}>`, start);
  return start === -1
    ? undefined
    : text.slice(start + tag.length + 2, end < start ? undefined : end);
}

/** What a notification has for a result when the report itself came as a message. */
const POINTER =
  /^(?=[^]{0,400}$)\s*(?:(?:the|its|this agent's) (?:final )?report (?:was|is|has been) (?:sent|delivered)(?: to you)? (?:separately )?as a message\b|.*SubagentHandback)/i;

function notification(body: string): Part {
  const head = body.split(/<(?:result|event)>/, 1)[0] ?? '';
  const about = {
    callId: field(head, 'tool-use-id'),
    taskId: field(head, 'task-id') ?? field(head, 'agent-id'),
  };
  const summary = capitalise(unescaped(field(head, 'summary') ?? '')) || 'Background task';
  const [result, event] = ['result', 'event'].map((tag) => field(body, tag, true));
  if (result?.trim() && !POINTER.test(result)) {
    const speaker = /^Agent "(.+)" \w/.exec(summary)?.[1] ?? 'Subagent';
    return {
      kind: 'message',
      speaker,
      text: unescaped(result),
      note: summary,
      about,
      isReport: true,
    };
  }
  const said = event ?? result;
  if (said !== undefined)
    return { ...noticePart('notification', summary, unescaped(said).trim()), about };
  const details = body
    .replace(/<(summary|tool-use-id)>[^<]*<\/\1>\s*/g, '')
    .replace(/<\/[a-z_-]{1,30}>/g, '')
    .replace(/<([a-z_-]{1,30})>/g, (_, name: string) => `${name.replace(/[_-]/g, ' ')}: `);
  const wasStopped = /^(?:killed|stopped)$/.test(field(head, 'status') ?? '');
  return { ...noticePart('notification', summary, details.trim()), preview: '', about, wasStopped };
}

function fromAgent(text: string, speaker = 'Another agent', taskId?: string): Part {
  // The program reports on a teammate, such as that it is idle, in JSON under that teammate's name.
  const event = asString(asObject(text.startsWith('{') ? parseJson(text) : {}).type);
  if (event?.includes('_'))
    return {
      ...noticePart('notification', `${speaker}: ${event.replaceAll('_', ' ')}`, text),
      preview: '',
    };
  const isReport = HAND_BACK.test(text);
  return {
    kind: 'message',
    speaker,
    text: isReport ? splitHandBack(text).report : text,
    about: { taskId },
    isReport,
  };
}

/** A channel that names neither a person nor a chat carries another program's events. */
function fromChannel(text: string, attribute: Attributes): Part {
  const source = attribute('source')?.split(':').at(-1);
  const unnamed = attribute('chat_id') && `Someone on ${source ?? 'a channel'}`;
  const speaker = attribute('user') ?? attribute('sender') ?? unnamed;
  return speaker ? { kind: 'typed', speaker, text } : fromAgent(text, source);
}

function attachedFiles(body: string): Part[] {
  const paths = Array.from(body.matchAll(/<file_path>([^<]*)/g), ([, path = '']) =>
    unescaped(path),
  );
  if (paths.length === 0) return [noticePart('other', 'Attached files', body)];
  return paths.map((path) => noticePart('other', `Attached ${baseName(path)}`));
}

/** These come with what a person typed, in the same record. */
const CONTEXT_TAGS = new Map<string, TagReader>([
  ['system-reminder', notice('reminder', 'Reminder')],
  ['system_reminder', notice('reminder', 'Reminder')],
  ['local-command-caveat', notice('reminder', 'Reminder')],
  ['fork-boilerplate', notice('reminder', 'Instructions for a fork')],
  ['ide_opened_file', notice('reminder', 'Open in the editor')],
  ['ide_selection', notice('reminder', 'Selected in the editor')],
  ['ide_diagnostics', notice('reminder', 'Editor diagnostics')],
  ['uploaded_files', attachedFiles],
  ['bash-input', notice('shell', 'Shell command')],
  ['user-memory-input', notice('command', 'Saved to memory')],
  ['session-start-hook', notice('hook', 'Session start hook')],
  ['user-prompt-submit-hook', notice('hook', 'Prompt hook')],
]);

/** These make up a record that the session's author did not type. */
const SENDER_TAGS = new Map<string, TagReader>([
  ['local-command-stdout', notice('output', 'Output')],
  ['local-command-stderr', notice('output', 'Error output')],
  ['bash-stdout', notice('output', 'Output')],
  ['bash-stderr', notice('output', 'Error output')],
  ['bash-exit-code', notice('output', 'Exit code')],
  ['task-notification', notification],
  ['agent-notification', notification],
  ['teammate-message', (text, attribute) => fromAgent(text, attribute('teammate_id'))],
  ['agent-message', (text, attribute) => fromAgent(text, attribute('from'), attribute('from'))],
  [
    'cross-session-message',
    (text, attribute) => fromAgent(text, attribute('from-name') ?? 'Another session'),
  ],
  ['coordinator-relay', (text) => fromAgent(text, 'Coordinator')],
  ['channel', fromChannel],
  ['scheduled-task', notice('hook', 'Scheduled task')],
  ['tick', notice('hook', 'Timer')],
  ['goal', notice('hook', 'Goal')],
]);

/** Older records have no mark to say that the program wrote these. */
const STOCK_OPENINGS: [RegExp, NoticeKind, string][] = [
  [
    /^\[(?:Request interrupted by user|Tool call interrupted)[^\]\n]*\]\s*/,
    'interruption',
    'Interrupted',
  ],
  [/^Operation stopped by hook:\s*/, 'hook', 'Stopped by a hook'],
  [/^Stop hook feedback:\s*/, 'hook', 'Stop hook'],
  [/^(?=\[Your previous response [^\]]{0,500}\]\s*$)/, 'reminder', 'Reminder'],
  [/^(?=Unknown (?:slash command|skill): \S+\s*$)/, 'output', 'Output'],
  [
    /^(?=This session is being continued from a previous conversation)/,
    'summary',
    'Summary that Claude kept',
  ],
];

const OPENING_TAG = /\s*<([a-z][a-z_-]{0,30})( [^>\n]{0,1000})?>/y;
const PREAMBLE =
  /^(?:[^\n<]{0,80} sent a message|A message arrived from \S+)(?: while you were working)?:\n/;

/** A tag that opens a line closes on one too, so its text may quote the closing tag. */
function closingOf(text: string, tag: string, from: number): number {
  const first = text.indexOf(`</${tag}>`, from);
  if (text[from] !== '\n' || first === -1) return first;
  const next = text.slice(first + tag.length + 3, first + tag.length + 200);
  const opensAnother = /^\s*<[a-z]+[_-]/.test(next);
  const onItsLine = opensAnother ? -1 : text.indexOf(`\n</${tag}>`, first - 1);
  return onItsLine === -1 ? first : onItsLine + 1;
}

/** Editors and uploads may also add their tags after the typed words, on lines of their own. */
function withoutTrailingTags(text: string, parts: Part[]): string {
  const start = text.search(/\n<(?:uploaded_files|ide_[a-z_]+)>/);
  const trailing = start === -1 ? undefined : leadingTags(text.slice(start), true);
  if (!trailing || trailing.rest.trim() !== '') return text;
  parts.push(...trailing.parts);
  return text.slice(0, start).trimEnd();
}

export interface TaggedText {
  parts: Part[];
  /** What is in no tag. */
  rest: string;
  /** A tag has shown that the author did not type the record, and so not `rest` either. */
  hasOtherSender: boolean;
}

/**
 * Tags count only at the start of a text, since prose can quote them. Where the record says that
 * the author typed it, only tags that come with typed words count.
 */
function leadingTags(whole: string, isTyped: boolean): TaggedText {
  const parts: Part[] = [];
  let hasOtherSender = false;
  let at = 0;
  let next = isTyped ? 0 : (PREAMBLE.exec(whole)?.[0].length ?? 0);
  for (let match; (OPENING_TAG.lastIndex = next), (match = OPENING_TAG.exec(whole)); next = at) {
    const [opening, tag = '', attributes = ''] = match;
    const name = tag.startsWith('command-') ? field(whole, 'command-name')?.trim() : undefined;
    if (name !== undefined && whole.trimEnd().endsWith('>')) {
      const text = field(whole, 'command-args', true)?.trim() ?? '';
      parts.push({ kind: 'command', name: name.replace(/^\/?/, '/'), text });
      return { parts, rest: '', hasOtherSender };
    }

    const sender = isTyped ? undefined : SENDER_TAGS.get(tag);
    const read = sender ?? CONTEXT_TAGS.get(tag);
    if (!read) break;
    const end = closingOf(whole, tag, next + opening.length);
    // Output can be cut short, but a person who writes about a tag goes on in the same line.
    const isCutShort = /-std/.test(tag) || /^[\n<]/.test(whole.charAt(next + opening.length));
    if (end === -1 && !(sender && tag.includes('-') && isCutShort)) break;
    // People structure their prompts with such a word too.
    if (tag === 'goal' && !whole.trimEnd().endsWith('</goal>')) break;
    if (tag === 'channel' && !attributes.includes(' source="')) break;
    const body = whole
      .slice(next + opening.length, end === -1 ? undefined : end)
      .replace(/^\n|\n$/g, '');
    const attribute = (key: string) =>
      new RegExp(` ${key}="([^"]+)"`).exec(unescaped(attributes))?.[1];
    parts.push(...[read(body, attribute)].flat());
    hasOtherSender ||= sender !== undefined;
    at = end === -1 ? whole.length : end + tag.length + 3;
  }

  const rest = at === 0 ? whole : whole.slice(at).replace(/^\n+/, '');
  const [opening, kind, label = ''] =
    STOCK_OPENINGS.find(([stock]) => !isTyped && stock.test(rest)) ?? [];
  if (!opening || !kind) return { parts, rest, hasOtherSender };
  parts.push({
    ...noticePart(kind, label, rest.replace(opening, '')),
    isProse: kind === 'summary',
  });
  return { parts, rest: '', hasOtherSender: true };
}

export function parseTags(whole: string, isTyped: boolean): TaggedText {
  const tagged = leadingTags(whole, isTyped);
  return { ...tagged, rest: withoutTrailingTags(tagged.rest, tagged.parts) };
}

/** The words of another agent that came without a tag. */
export function untaggedMessage(text: string, sender: string | undefined, taskId?: string): Part {
  return fromAgent(text.replace(PREAMBLE, ''), sender, taskId);
}

/** The names of what look like the program's tags, in a text that has no known ones left. */
export function wrapperTagsIn(text: string): string[] {
  const opened = Array.from(
    text.matchAll(/^<([a-z]+[_-][a-z_-]{1,25}|(?<![^]{2})[a-z]{1,25})[ >]/gm),
    ([, name = '']) => name,
  );
  const closed = new Set(text.match(/(?<=<\/)[a-z_-]{1,60}/g));
  return distinct(opened).filter(
    (name) => closed.has(name) && !SENDER_TAGS.has(name) && !CONTEXT_TAGS.has(name),
  );
}

/** How Claude Code words the prompt that hands a plan to a new session. */
export function handsOverPlan(prompt: string): boolean {
  return prompt.startsWith('Implement the following plan:');
}
