// The tools that coding agents have in common. Each takes the names of the inputs that it reads,
// and leaves any other input to be shown as it is.
import { posix } from 'node:path';
import { proseBlocks, textBlocks, type FileChange, type Question } from '../../model/actions.ts';
import { asNumber, asObjects, asString, without, type JsonObject } from '../../util/json.ts';
import { extensionOf, isWholePath, normalisePath } from '../../util/paths.ts';
import type { RecordedCall } from '../agent.ts';
import {
  plainResult,
  resultBlocks,
  withoutTexts,
  type Interpreter,
} from '../claude-code/results.ts';
import { fileChangeOf } from '../claude-code/tools/changing.ts';
import { TODO_STATUSES } from '../claude-code/tools/todos.ts';
import { filesInPatch } from './patch.ts';

export type { Interpreter };

/** A change that succeeded only gets a confirmation, which the diff makes needless. */
const CONFIRMATION = /^(?:Success|Edit applied|Wrote file|Created file|File .* updated)/;

export function changeOutput(call: RecordedCall) {
  return resultBlocks(call, (body) => {
    const isBare = CONFIRMATION.test(body) && !/\n(?![AMD] )./.test(body);
    return isBare ? [] : undefined;
  });
}

/** These agents' tools take a path from the directory that they are in. */
export function pathIn({ input, result }: RecordedCall, path: string | undefined): string {
  const parts = [result?.cwd, asString(input.workdir), path].map((one) => normalisePath(one ?? ''));
  const from = parts.findLastIndex(isWholePath);
  return !path || from === -1 || from === 2 ? (path ?? '') : posix.join(...parts.slice(from));
}

export function run(field: string, label = 'Shell'): Interpreter {
  return ({ input, result }) => ({
    kind: 'run',
    label,
    shell: label === 'PowerShell' ? 'powershell' : 'bash',
    command: asString(input[field]),
    printed: result?.text ?? '',
    exitCode: asNumber(result?.structured.exitCode) || undefined,
    inputs: withoutTexts(input, field),
    output: textBlocks('Output', result?.text),
  });
}

export function read(field: string): Interpreter {
  return (call) => {
    const path = pathIn(call, asString(call.input[field])) || undefined;
    const language = extensionOf(path ?? '');
    const output = resultBlocks(call, (text) => (text ? [{ type: 'code', text, language }] : []));
    // With the whole path among the inputs, a page can tell that it only repeats the subject.
    const inputs = path ? { ...call.input, [field]: path } : call.input;
    return { kind: 'read', label: 'Read', path, inputs, output };
  };
}

export function write(path: string, content: string): Interpreter {
  return (call) => {
    const file = fileChangeOf(call, { type: 'write', text: asString(call.input[content]) });
    return {
      kind: 'change',
      label: 'Write',
      files: [{ ...file, path: pathIn(call, asString(call.input[path])) }],
      inputs: withoutTexts(call.input, path, content),
      output: changeOutput(call),
    };
  };
}

/** The two texts are inputs of the call, or of each of its `edits`. `all` names a flag. */
export function edit(path: string, old: string, changed: string, all = ''): Interpreter {
  return (call) => {
    const { input } = call;
    const edits = input.edits ? asObjects(input.edits) : [input];
    const replacements = edits.flatMap((one) => {
      const [before, after] = [asString(one[old]), asString(one[changed])];
      if (before === undefined || after === undefined) return [];
      return { before, after, everywhere: one[all] === true, isLiteral: true };
    });
    const isShown = replacements.length === edits.length && edits.length > 0;
    const file = fileChangeOf(call, { type: 'replace', replacements });
    return {
      kind: 'change',
      label: 'Edit',
      files: [{ ...file, path: pathIn(call, asString(input[path])) }],
      inputs: isShown ? without(input, path, old, changed, 'edits') : input,
      output: changeOutput(call),
    };
  };
}

export function patch(field: string): Interpreter {
  return (call) => {
    const files = filesInPatch(asString(call.input[field]) ?? '')?.map((file): FileChange => ({
      ...file,
      path: pathIn(call, file.path),
      ...(file.movedFrom && { movedFrom: pathIn(call, file.movedFrom) }),
    }));
    return {
      kind: 'change',
      label: 'Patch',
      files: files ?? [],
      inputs: files ? without(call.input, field) : call.input,
      output: changeOutput(call),
    };
  };
}

export function search(field: string, label: string, onWeb = false): Interpreter {
  return (call) => ({
    kind: 'search',
    label,
    pattern: asString(call.input[field]) ?? '',
    path: asString(call.input.path),
    onWeb,
    inputs: call.input,
    output: plainResult(call),
  });
}

/** `list` holds objects with a `status` and their words under `field`. The result repeats them. */
export function todos(list: string, field: string): Interpreter {
  return (call) => {
    const entries = asObjects(call.input[list]);
    const items = entries.flatMap((entry) => {
      const [text, status] = [asString(entry[field]), TODO_STATUSES.get(entry.status)];
      return text !== undefined && status ? { text, status } : [];
    });
    const isShown = items.length > 0 && items.length === entries.length;
    return {
      kind: 'todo',
      label: 'To-dos',
      change: { type: 'replace', items },
      inputs: isShown ? without(call.input, list) : call.input,
      output: resultBlocks(call, () => (isShown ? [] : undefined)),
    };
  };
}

/**
 * The input `questions` lists them, each with its `options`. `answersTo` finds what the person chose
 * or typed. Where several choices come as one text, they are joined by commas.
 */
export function ask(
  answersTo: (result: string, question: JsonObject, at: number) => string | string[] | undefined,
): Interpreter {
  return (call) => {
    const questions = asObjects(call.input.questions).map((asked, at): Question => {
      const given = answersTo(call.result?.text ?? '', asked, at);
      const isChosen = (label: string) =>
        Array.isArray(given)
          ? given.includes(label)
          : `, ${given ?? ''}, `.includes(`, ${label}, `);
      return {
        type: 'question',
        label: asString(asked.header),
        question: asString(asked.question) ?? '',
        choices: asObjects(asked.options).map((option) => {
          const [label = '', description] = [option.label, option.description].map(asString);
          return { label, description, chosen: isChosen(label) };
        }),
        answer: Array.isArray(given) ? given.join(', ') || undefined : given,
      };
    });
    return {
      kind: 'ask',
      label: questions.length > 1 ? 'Questions' : 'Question',
      subject: questions[0]?.question ?? '',
      questions,
      inputs: questions.length > 0 ? without(call.input, 'questions') : call.input,
      output: questions.some(({ answer }) => answer) ? [] : plainResult(call),
    };
  };
}

/** The result's `agentId` names the subagent. Its report is the result, unless one came later. */
export function delegate(task: string, description: string, type: string): Interpreter {
  return (call) => ({
    kind: 'delegate',
    label: 'Subagent',
    delegation: {
      task: asString(call.input[task]),
      description: asString(call.input[description]),
      type: asString(call.input[type]),
      subagent: asString(call.result?.structured.agentId),
    },
    inputs: withoutTexts(call.input, task),
    output:
      call.followUp === undefined
        ? resultBlocks(call, (report) => proseBlocks('Report', report))
        : [...plainResult(call), ...proseBlocks('Report', call.followUp)],
  });
}
