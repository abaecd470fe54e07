// How each kind of action is shown, on the page and in the Markdown export alike.
import {
  proseBlocks,
  type Action,
  type Block,
  type Plan,
  type Read,
  type Run,
  type Search,
  type Todo,
  type TodoStatus,
} from '../../model/actions.ts';
import { commitsOf, pullRequestsOf } from '../../transcript/git.ts';
import { formatNumber, plural, shortHash } from '../../util/format.ts';
import { asString, jsonText, type Json } from '../../util/json.ts';
import { normalisePath, pathFrom } from '../../util/paths.ts';
import { shorten } from '../../util/text.ts';
import { presentChange } from './changes.ts';

export interface CallView extends Pick<Action, 'label' | 'status' | 'outcome'> {
  /** What the call acted on, in one short line: a command, a path, a pattern. */
  subject: string;
  /** A plan, a question or a subagent: never folded away with the calls around it. */
  prominent: boolean;
  blocks: Block[];
}

/** What one kind of action adds to, or overrides in, the fields that every action has. */
export interface Presentation extends Partial<Pick<Action, 'status' | 'outcome' | 'output'>> {
  /** One of these two names what the call acted on. A path is shown from the launch directory. */
  subject?: string;
  path?: string;
  /** Shown before the remaining inputs and the output. */
  lead?: Block[];
}

const SUBJECT_LENGTH = 100;
const LONGEST_FIELD = 200;

/** A long path loses its start, because its end names the file. */
function endOfPath(path: string): string {
  if (path.length <= SUBJECT_LENGTH) return path;
  const end = path.slice(1 - SUBJECT_LENGTH);
  return `…${end.slice(Math.max(end.indexOf('/'), 0)).toWellFormed()}`;
}

/** Short inputs go in one table. Each long input gets a block, where its lines can be read. */
function inputBlocks(inputs: [string, Json | undefined][]): Block[] {
  const fields: [string, string][] = [];
  const long: Block[] = [];
  for (const [label, value] of inputs) {
    if (value === undefined) continue;
    const text = asString(value) ?? jsonText(value);
    if (text.includes('\n')) long.push({ type: 'text', label, text });
    else if (typeof value === 'string' || text.length <= LONGEST_FIELD) fields.push([label, text]);
    else long.push({ type: 'code', label, language: 'json', text: jsonText(value, 2) });
  }
  return fields.length > 0 ? [{ type: 'fields', fields }, ...long] : long;
}

function presentRun(run: Run, directory: string | null): Presentation {
  const { command = '', exitCode } = run;
  // A `cd` to where the session already is would fill the line and say nothing.
  const [cd = '', , target] = /^cd (["']?)([^"'\n&]{1,500}?)\1 *&&\s*/.exec(command) ?? [];
  const facts = [
    ...commitsOf(run).map(({ hash }) => `commit ${shortHash(hash)}`),
    ...pullRequestsOf(run).map(({ number }) => `pull request #${number}`),
  ].slice(0, 3);
  if (exitCode !== undefined) facts.push(`exit code ${exitCode}`);
  if (run.inBackground) facts.push('in the background');
  return {
    subject: target && normalisePath(target) === directory ? command.slice(cd.length) : command,
    outcome: facts.join(', '),
    lead: command ? [{ type: 'code', language: run.shell, text: command }] : [],
  };
}

function describeLines({ first, count, total }: NonNullable<Read['lines']>): string {
  if (first === 1 && total === count) return plural(total, 'line');
  const [from, to] = [formatNumber(first), formatNumber(first + count - 1)];
  const range = count === 1 ? `line ${from}` : `lines ${from}–${to}`;
  return total === undefined ? range : `${range} of ${formatNumber(total)}`;
}

function presentSearch(
  { pattern, path, files, output }: Search,
  directory: string | null,
): Presentation {
  const isEverywhere = !path || path === '.' || normalisePath(path) === directory;
  const items = files?.map((file) => pathFrom(directory, file));
  return {
    subject: isEverywhere ? pattern : `${pattern} in ${pathFrom(directory, path)}`,
    output: items ? [{ type: 'list', items }, ...output] : output,
  };
}

function presentPlan({ text = '', proposed, isUndecided, outcome }: Plan): Presentation {
  return {
    subject: /^#{1,3} +(.+)/m.exec(text)?.[1] ?? text.trim().split('\n', 1)[0] ?? '',
    lead: [
      ...(text ? [{ type: 'prose' as const, markdown: text }] : []),
      ...(proposed?.trim() === text.trim() ? [] : proseBlocks('As first proposed', proposed)),
    ],
    ...(isUndecided && { status: 'ok', outcome: outcome ?? 'not run here' }),
  };
}

function presentTodo({ change }: Todo): Presentation {
  if (change.type === 'update')
    return { subject: `${change.id === undefined ? '' : `#${change.id}`} ${change.text ?? ''}` };
  if (change.type === 'add') {
    const { text = '' } = change;
    return {
      subject: text,
      lead: text ? [{ type: 'checklist', items: [{ text, status: 'pending' }] }] : [],
    };
  }
  const items = change.items.map(({ text, status, priority }) => ({
    text: priority === undefined ? text : `${text} (${priority} priority)`,
    status,
  }));
  if (items.length === 0) return { subject: '' };
  const having = (status: TodoStatus) => items.filter((item) => item.status === status);
  return {
    subject: (having('active')[0] ?? having('pending')[0] ?? items.at(-1))?.text ?? '',
    outcome: `${having('done').length} of ${items.length} done`,
    lead: [{ type: 'checklist', items }],
  };
}

function presentationOf(action: Action, directory: string | null): Presentation {
  switch (action.kind) {
    case 'run':
      return presentRun(action, directory);
    case 'read':
      return { path: action.path ?? '', outcome: action.lines && describeLines(action.lines) };
    case 'change':
      return presentChange(action, directory);
    case 'search':
      return presentSearch(action, directory);
    case 'plan':
      return presentPlan(action);
    case 'todo':
      return presentTodo(action);
    case 'ask': {
      const answers = action.questions.flatMap(({ answer }) => answer ?? []);
      return {
        subject: action.subject,
        outcome: shorten(answers.join('; '), 60),
        lead: action.questions,
      };
    }
    case 'delegate': {
      const { description, task } = action.delegation;
      return { subject: description || (task ?? ''), lead: proseBlocks('Task', task) };
    }
    case 'other': {
      const { subject, url } = action;
      const lead: Block[] = url ? [{ type: 'links', links: [{ title: url, url }] }] : [];
      return typeof subject === 'string' ? { subject, lead } : { path: subject.path, lead };
    }
  }
}

/** Paths are shown from `directory`, where the session was launched. */
export function presentCall(action: Action, directory: string | null): CallView {
  const { kind, label } = action;
  const shown = presentationOf(action, directory);
  const { path, lead = [], status = action.status, outcome = action.outcome } = shown;
  const whole = path === undefined ? (shown.subject ?? '') : pathFrom(directory, path);
  const subject = shorten(path === undefined ? whole : endOfPath(whole), SUBJECT_LENGTH);
  // A file's path is listed among the inputs only where the subject had to shorten it.
  const repeated = kind !== 'other' && subject === whole ? path : undefined;
  const inputs = Object.entries(action.inputs).filter(([, value]) => value !== repeated);
  return {
    label,
    subject,
    ...(outcome && { outcome }),
    status,
    prominent: kind === 'plan' || kind === 'ask' || kind === 'delegate',
    blocks: [...lead, ...inputBlocks(inputs), ...(shown.output ?? action.output)],
  };
}
