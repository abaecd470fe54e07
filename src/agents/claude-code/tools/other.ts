// Skills, MCP tools, and every tool that has no action of its own.
import { NO_CALL, proseBlocks, type Block, type Other } from '../../../model/actions.ts';
import { distinct } from '../../../util/collections.ts';
import { asString, jsonText, parseJson, type JsonObject } from '../../../util/json.ts';
import type { RecordedCall } from '../../agent.ts';
import { plainResult, resultBlocks, statusOf, type Interpreter } from '../results.ts';
import { fileChangeOf } from './changing.ts';
import { recordedDelegation } from './subagents.ts';

/** The inputs most likely to say what a call was about, best first. */
const SUBJECT_FIELDS = [
  ...['title', 'summary', 'subject', 'description', 'query', 'command', 'url', 'pattern'],
  ...['file_path', 'notebook_path', 'path', 'name', 'scriptPath', 'reason', 'message', 'prompt'],
  ...['id', 'task_id', 'taskId', 'bash_id', 'shell_id'],
];

const RESEMBLANCES = new Map<string, Other['resembles']>([
  ['LS', 'search'],
  ['NotebookRead', 'read'],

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

function labelOf(tool: string): string {
  const [, server, action] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  if (!server || !action) return tool || NO_CALL;
  const service = server.replace(/^claude_ai_|[-_](?:mcp[-_])?(?:server|mcp)$/g, '');
  return `${service || server}: ${action.replaceAll('_', ' ')}`;
}

function likeliestSubject(input: JsonObject): Other['subject'] {
  for (const name of [...SUBJECT_FIELDS, ...Object.keys(input)]) {
    const value = input[name];
    if (typeof value === 'number' && SUBJECT_FIELDS.includes(name)) return String(value);
    if (typeof value === 'string' && value.trim() !== '')
      return /path$/i.test(name) ? { path: value } : value;
  }
  return '';
}

/** A workflow's script opens with its own name and description. */
function workflowSubject(input: JsonObject): string | undefined {
  return /\bdescription: *(['"`])(.+?)\1/.exec(asString(input.script)?.slice(0, 2000) ?? '')?.[2];
}

function subjectOf({ name, input, result }: RecordedCall): Other['subject'] {
  if (name === '') return result?.text ?? '';
  const value = likeliestSubject(input);
  if (value === '') return FIXED_SUBJECTS.get(name) ?? '';
  if (name === 'Workflow') return workflowSubject(input) ?? value;
  if (typeof value !== 'string') return value;
  if (name === 'ToolSearch') return value.replace(/^select:/, '').replace(/, ?/g, ', ');
  const recipient = name === 'SendMessage' ? asString(input.to ?? input.recipient) : undefined;
  if (recipient && recipient !== value) return `${recipient}: ${value}`;
  return (ID_NOUNS.get(name) ?? '') + value;
}

/** Indents a JSON result, unless parsing would change it, as with a long id or a repeated key. */
function resultOf(call: RecordedCall): Block[] {
  const text = statusOf(call) === 'ok' ? (call.result?.text ?? '') : '';
  const value = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  if (value === undefined) return plainResult(call);
  const indented = jsonText(value) === text.trim() ? jsonText(value, 2) : text;
  return [{ type: 'code', label: 'Result', language: 'json', text: indented }];
}

/** What the inputs of an unknown tool probably are, going by their names. */
export function otherFields(call: RecordedCall) {
  const { command, content, new_string, plan, prompt, file_path, notebook_path } = call.input;
  return {
    kind: 'other' as const,
    command: asString(command),
    path: asString(file_path ?? notebook_path),
    texts: distinct([command, content, new_string, plan, prompt].map(asString)),
    delegation: recordedDelegation(call),
    inputs: call.input,
  };
}

export const useOtherTool: Interpreter = (call) => {
  const isLoneEdit = call.name === '' && call.result?.structured.structuredPatch;
  return {
    ...otherFields(call),
    label: labelOf(call.name),
    subject: subjectOf(call),
    resembles: RESEMBLANCES.get(call.name),
    change: isLoneEdit ? fileChangeOf(call, { type: 'replace', replacements: [] }) : undefined,
    output: resultOf(call),
  };
};

export const useSkill: Interpreter = (call) => {
  const skill = asString(call.input.skill) ?? asString(call.input.command) ?? '';
  return {
    ...otherFields(call),
    label: 'Skill',
    subject: `${skill} ${asString(call.input.args) ?? ''}`,
    output: [
      ...resultBlocks(call, (body) => (body === `Launching skill: ${skill}` ? [] : undefined)),
      ...proseBlocks('Instructions', call.followUp),
    ],
  };
};
