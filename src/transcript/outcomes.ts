// What came of a tool call, taken from its records and never guessed.
import { diffLines } from 'diff';
import { EDITING_TOOLS, replacementsOf } from '../model/edits.ts';
import { asArray, asNumber, asObject, asString, type Json } from '../model/json.ts';
import { countLines, unixLines } from '../model/text.ts';
import type { ToolCall } from './types.ts';

export type CallStatus = 'ok' | 'failed' | 'refused' | 'interrupted' | 'unanswered';

export interface FileChange {
  path: string;
  added: number;
  removed: number;
}

export interface Hunk {
  /** `@@ -a,b +c,d @@`, or `@@` alone when the lines are unknown. */
  header: string;
  lines: string[];
}

export interface Commit {
  hash: string;
  subject: string;
}

export interface PullRequest {
  number: number;
  url: string;
}

const AGENT_TOOLS = new Set(['Task', 'Agent']);
const PLAN_TOOLS = new Set(['ExitPlanMode', 'exit_plan_mode']);

const REFUSAL =
  /^(?:<tool_use_error>|Error: )?(?:The user doesn't want to|User rejected|Claude requested permissions .*haven't granted|Permission (?:to use|for this) [^]{0,2000}?(?:has been|was) denied)/;
const INTERRUPTION = /^(?:<tool_use_error>|Error: |Exit code \d+\n)?\[Request interrupted by user/;

export function statusOf({ result }: ToolCall): CallStatus {
  if (!result) return 'unanswered';
  if (result.twin.interrupted === true) return 'interrupted';
  // Without the error flag these words are only output that quotes them.
  if (!result.isError) return 'ok';
  if (INTERRUPTION.test(result.text)) return 'interrupted';
  return REFUSAL.test(result.text) ? 'refused' : 'failed';
}

function changesFile(call: ToolCall): boolean {
  return EDITING_TOOLS.has(call.name) || call.name === 'NotebookEdit';
}

/** The file that a call read or changed, or tried to. */
export function filePathOf(call: ToolCall): string | undefined {
  if (!changesFile(call) && call.name !== 'Read' && call.name !== 'NotebookRead') return undefined;
  const paths = [call.input.file_path, call.input.notebook_path, call.result?.twin.filePath];
  return paths.map(asString).find(Boolean);
}

function recordedHunk(value: Json): Hunk | undefined {
  const { oldStart, oldLines, newStart, newLines, lines } = asObject(value);
  const range = [oldStart, oldLines, newStart, newLines].flatMap((n) => asNumber(n) ?? []);
  const texts = asArray(lines).filter((line) => typeof line === 'string');
  if (range.length < 4 || texts.length === 0 || texts.length < asArray(lines).length) return;
  return {
    header: `@@ -${range.slice(0, 2).join()} +${range.slice(2).join()} @@`,
    lines: texts.map((line) => line.replace(/\r$/, '')),
  };
}

/** The `structuredPatch`. Undefined when it is missing, empty or damaged in any part. */
export function recordedHunksOf(call: ToolCall): Hunk[] | undefined {
  const hunks = asArray(call.result?.twin.structuredPatch).map(recordedHunk);
  return hunks.length > 0 && hunks.every((hunk) => hunk !== undefined) ? hunks : undefined;
}

// A bound in steps, not milliseconds, so that every machine builds the same page.
const MAX_EDIT_LENGTH = 600;

function terminated(text: string): string {
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}

function marked(mark: string, text: string): string[] {
  const lines = text.split('\n').slice(0, -1);
  return lines.map((line) => mark + line);
}

export function compare(oldText: string, newText: string): Hunk {
  // A line break that only one side ends with is a change, and shows as an empty line.
  const isUneven = oldText && newText && oldText.endsWith('\n') !== newText.endsWith('\n');
  const before = isUneven ? `${unixLines(oldText)}\n` : terminated(unixLines(oldText));
  const after = isUneven ? `${unixLines(newText)}\n` : terminated(unixLines(newText));
  const changes = diffLines(before, after, { maxEditLength: MAX_EDIT_LENGTH });
  const lines = changes?.flatMap(({ added, removed, value }) =>
    marked(added ? '+' : removed ? '-' : ' ', value),
  );
  return { header: '@@', lines: lines ?? [...marked('-', before), ...marked('+', after)] };
}

/** What an Edit or MultiEdit asked for, one hunk a replacement. */
export function requestedHunksOf(call: ToolCall): Hunk[] {
  return replacementsOf(call.input).map(({ before, after }) => compare(before, after));
}

function countChanges(hunks: Hunk[]): Omit<FileChange, 'path'> {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const count = (mark: string) => lines.filter((line) => line.startsWith(mark)).length;
  return { added: count('+'), removed: count('-') };
}

export function fileChangeOf(call: ToolCall): FileChange | undefined {
  const path = filePathOf(call);
  if (!path || !changesFile(call) || statusOf(call) !== 'ok') return undefined;
  const recorded = recordedHunksOf(call);
  if (recorded) return { path, ...countChanges(recorded) };

  const { input } = call;
  const twin = call.result?.twin ?? {};
  if (call.name === 'NotebookEdit') {
    const source = input.edit_mode === 'delete' ? undefined : asString(input.new_source);
    return { path, added: countLines(source ?? ''), removed: 0 };
  }
  if (call.name !== 'Write') return { path, ...countChanges(requestedHunksOf(call)) };

  const content = asString(twin.content) ?? asString(input.content) ?? '';
  const original = asString(twin.originalFile);
  if (original) return { path, ...countChanges([compare(original, content)]) };
  // An update whose patch is empty wrote what was already there.
  const isSame = twin.type === 'update' && twin.originalFileAfter !== undefined;
  return { path, added: isSame ? 0 : countLines(content), removed: 0 };
}

const COMMITS =
  /(?:^|[;&|(\n]|\b(?:then|do|env|rtk|exec|time) )[ \t]*(?:\w+=(?:"[^"\n]*"|'[^'\n]*'|[^\s;&|]*) +){0,8}(?:[\w./-]*\/)?git(?: +(?:-[cC] +(?:"[^"\n]*"|'[^'\n]*'|[^\s"'])+|--[\w-]+(?:=\S+)?)){0,8} +(?:commit|cherry-pick|revert|(?:merge|rebase) +--continue)(?![\w-])/;
const COMMIT_LINE = /^\[(?:detached HEAD|\S+)(?: \([^)\n]+\))? ([0-9a-f]{7,40})\] (.*)$/gm;
const LOG_LINE = /^([0-9a-f]{7,40}) (?:\(HEAD[^)\n]*\) )?(.+)$/gm;

/** Whether a command gives this as a whole line of a message, in quotes or in a here-document. */
function givesSubject(command: string, subject: string): boolean {
  const around = ['""', "''", '"\n', "'\n", '\n\n'];
  return around.some((marks) => command.includes(marks.charAt(0) + subject + marks.charAt(1)));
}

/** Without its here-documents, which may be scripts or notes that only mention a command. */
function commandOf(call: ToolCall): string {
  let end: string | undefined;
  const lines = (asString(call.input.command) ?? '').split('\n').filter((line) => {
    const isCommand = end === undefined;
    if (isCommand) end = /(?<!<)<<-? *['"]?([A-Za-z_]\w*)/.exec(line)?.[1];
    else if (line.trim() === end) end = undefined;
    return isCommand;
  });
  return lines.join('\n');
}

function outputOf({ result }: ToolCall): string {
  const streams = [result?.text, result?.twin.stdout, result?.twin.stderr];
  return streams.flatMap((stream) => asString(stream) ?? []).join('\n');
}

/** A command that fails at a later step, such as the push, has still made its commit. */
export function commitsOf(call: ToolCall): Commit[] {
  if (call.name !== 'Bash' || !call.result) return [];
  const command = commandOf(call);
  const sha = asString(asObject(asObject(call.result.twin.gitOperation).commit).sha) ?? '';
  const isRecorded = /^[0-9a-f]{7,64}$/.test(sha);
  if (!isRecorded && !(command.includes('git') && COMMITS.test(command))) return [];

  const subjects = new Map<string, string>();
  for (const [, hash = '', subject = ''] of outputOf(call).matchAll(COMMIT_LINE))
    subjects.set(hash, subject.trim());
  // A quiet commit prints nothing, but a `git log` after it shows the subject that it was given.
  for (const [, hash = '', subject = ''] of subjects.size > 0
    ? []
    : outputOf(call).matchAll(LOG_LINE)) {
    const isNew = ![...subjects.values()].includes(subject);
    if (isNew && givesSubject(asString(call.input.command) ?? '', subject))
      subjects.set(hash, subject);
  }
  const isPrinted = [...subjects.keys()].some((hash) => sha.startsWith(hash));
  if (isRecorded && !isPrinted) subjects.set(sha, '');
  return [...subjects].map(([hash, subject]) => ({ hash, subject }));
}

const CREATES_PULL_REQUEST = /(?:^|[;&|(\n])[ \t]*(?:\w+=[^\s;&|]* +){0,8}gh +pr +create(?![\w-])/;
const PULL_REQUEST_LINE =
  /(?<!already exists:\n)^https:\/\/[^\s/]+\/[^\s/]+\/[^\s/]+\/pull\/(\d+)$/gm;

export function pullRequestsOf(call: ToolCall): PullRequest[] {
  if (call.name !== 'Bash' || !call.result) return [];
  const found = new Map<string, number>();
  const recorded = asObject(asObject(call.result.twin.gitOperation).pr);
  const [url, number] = [asString(recorded.url), asNumber(recorded.number)];
  if (recorded.action === 'created' && url && /^https?:\/\//.test(url) && number !== undefined)
    found.set(url, number);

  const command = commandOf(call);
  if (command.includes('create') && CREATES_PULL_REQUEST.test(command)) {
    for (const [printed, digits] of outputOf(call).matchAll(PULL_REQUEST_LINE))
      found.set(printed, Number(digits));
  }
  return [...found].map(([url, number]) => ({ number, url }));
}

export function isBackgroundAgent({ result }: ToolCall): boolean {
  if (!result) return false;
  return result.twin.status === 'async_launched' || result.text.startsWith('Async agent launched');
}

const HAND_BACK = /^\[Subagent hand-back\][^]{0,2000}?The report follows:[ \t]*\n?/m;
const AGENT_ID = /(?:^|\n)agentId: [\w-]+(?: \(.*)?(?:\nworktree\w+: .*)*$/;

/** A subagent's result in its three parts. */
export function splitHandBack(text: string): { notes: string; report: string; trailer: string } {
  const whole = text.trimEnd();
  const usage = whole.endsWith('</usage>') ? whole.lastIndexOf('\n<usage>') : -1;
  const body = (usage === -1 ? whole : whole.slice(0, usage)).trimEnd().replace(AGENT_ID, '');
  const trailer = whole.slice(body.length).trim();
  const preamble = HAND_BACK.exec(body);
  if (!preamble) return { notes: '', report: body.trim(), trailer };
  const report = body.slice(preamble.index + preamble[0].length).replace(/^ {1,2}/gm, '');
  return { notes: body.slice(0, preamble.index).trim(), report: report.trim(), trailer };
}

/** Undefined when the agent failed or is still at work. */
export function handBackOf(call: ToolCall): string | undefined {
  if (!AGENT_TOOLS.has(call.name)) return undefined;
  return statusOf(call) === 'ok' && !isBackgroundAgent(call) ? call.result?.text : call.followUp;
}

/** The plan as it was approved, which the person may have edited; otherwise as it was proposed. */
export function planOf(call: ToolCall): string | undefined {
  if (!PLAN_TOOLS.has(call.name)) return undefined;
  const echoed = /^## Approved Plan.*:\n([^]*)/m.exec(call.result?.text ?? '')?.[1];
  return [call.result?.twin.plan, call.input.plan, echoed]
    .map(asString)
    .find((plan) => plan?.trim());
}
