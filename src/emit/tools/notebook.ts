import { asString } from '../../util/json.ts';
import { assemble } from './assemble.ts';
import { Inputs } from './inputs.ts';
import { plainResult } from './result.ts';
import { takeFileSubject } from './subject.ts';
import type { Block, Presenter } from './view.ts';

const OUTCOMES = new Map([
  ['replace', 'cell replaced'],
  ['insert', 'cell inserted'],
  ['delete', 'cell deleted'],
]);

export const presentNotebookEdit: Presenter = (call, context) => {
  const inputs = new Inputs(call.input);
  const subject = takeFileSubject(call, inputs, context);
  const text = inputs.take('new_source');
  // The call does not name the notebook's kernel, and nearly all are Python.
  const language = call.input.cell_type === 'markdown' ? 'md' : 'py';
  const source: Block[] = text ? [{ type: 'code', label: 'Cell', language, text }] : [];
  const mode = asString(call.input.edit_mode) ?? 'replace';
  return assemble(call, {
    name: 'Edit notebook',
    subject,
    outcome: call.result?.isError === false ? OUTCOMES.get(mode) : undefined,
    activity: 'edit',
    blocks: [...source, ...inputs.rest(), ...plainResult(call)],
  });
};
