import { statusOf } from '../../transcript/calls/status.ts';
import type { ToolCall } from '../../transcript/types.ts';
import { asString, type JsonObject } from '../../util/json.ts';
import { pathFrom } from '../../util/paths.ts';
import { assemble } from './assemble.ts';
import { indentJson } from './indent-json.ts';
import { Inputs } from './inputs.ts';
import { plainResult } from './result.ts';
import { pathSubject } from './subject.ts';
import { NO_CALL, type Activity, type Block, type Presenter, type ToolContext } from './view.ts';

/** The inputs most likely to say what a call was about, best first. */
const TELLING_FIELDS = [
  ...['title', 'summary', 'subject', 'description', 'query', 'command', 'url', 'pattern'],
  ...['file_path', 'notebook_path', 'path', 'name', 'scriptPath', 'reason', 'message', 'prompt'],
  ...['id', 'task_id', 'taskId', 'bash_id', 'shell_id'],
];

const ACTIVITIES = new Map<string, Activity>([
  ['LS', 'search'],
  ['NotebookRead', 'read'],
  ['PowerShell', 'run'],
  ['Monitor', 'run'],
]);

/** For tools whose input says too little: nothing at all, or only an id. */
const FIXED_SUBJECTS = new Map([
  ['EnterPlanMode', 'Start planning'],
  ['TaskList', 'All to-dos'],
]);
const ID_NOUNS = new Map([
  ['BashOutput', 'shell '],
  ['KillBash', 'shell '],
  ['KillShell', 'shell '],
  ['TaskGet', 'to-do #'],
  ['TaskOutput', 'task '],
  ['TaskStop', 'task '],
]);

function nameOf(tool: string): string {
  const [, server, action] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  if (!server || !action) return tool || NO_CALL;
  const service = server.replace(/^claude_ai_|[-_](?:mcp[-_])?(?:server|mcp)$/g, '');
  return `${service || server}: ${action.replaceAll('_', ' ')}`;
}

function tellingValue(input: JsonObject, { directory }: ToolContext): string {
  for (const name of [...TELLING_FIELDS, ...Object.keys(input)]) {
    const value = input[name];
    if (typeof value === 'number' && TELLING_FIELDS.includes(name)) return String(value);
    if (typeof value !== 'string' || value.trim() === '') continue;
    return /path$/i.test(name) ? pathSubject(pathFrom(directory, value)) : value;
  }
  return '';
}

/** A workflow's script opens with its own name and description. */
function workflowSubject(input: JsonObject): string | undefined {
  return /\bdescription: *(['"`])(.+?)\1/.exec(asString(input.script)?.slice(0, 2000) ?? '')?.[2];
}

function subjectOf({ name, input, result }: ToolCall, context: ToolContext): string {
  if (name === '') return result?.text ?? '';
  const value = tellingValue(input, context);
  if (value === '') return FIXED_SUBJECTS.get(name) ?? '';
  if (name === 'Workflow') return workflowSubject(input) ?? value;
  if (name === 'ToolSearch') return value.replace(/^select:/, '').replace(/, ?/g, ', ');
  const recipient = name === 'SendMessage' ? asString(input.to ?? input.recipient) : undefined;
  if (recipient && recipient !== value) return `${recipient}: ${value}`;
  return (ID_NOUNS.get(name) ?? '') + value;
}

function resultOf(call: ToolCall): Block[] {
  const text = statusOf(call) === 'ok' ? indentJson(call.result?.text ?? '') : undefined;
  return text ? [{ type: 'code', label: 'Result', language: 'json', text }] : plainResult(call);
}

export const presentGeneric: Presenter = (call, context) =>
  assemble(call, {
    name: nameOf(call.name),
    subject: subjectOf(call, context),
    activity: ACTIVITIES.get(call.name) ?? 'other',
    blocks: [...new Inputs(call.input).rest(), ...resultOf(call)],
  });
