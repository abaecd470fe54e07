import { asArray, isObject, type Json } from '../../model/json.ts';
import { recordedHunksOf, requestedHunksOf } from '../../transcript/outcomes.ts';
import { assemble } from './assemble.ts';
import { changeResult, describeChange, diffBlocks } from './changes.ts';
import { Inputs } from './inputs.ts';
import { plainResult } from './result.ts';
import { takeFileSubject } from './subject.ts';
import type { Presenter } from './view.ts';

/** A diff shows all there is to it. */
function isPlainReplacement(edit: Json): boolean {
  if (!isObject(edit)) return false;
  const { old_string: before, new_string: after, replace_all: everywhere, ...rest } = edit;
  const hasMore = Boolean(everywhere) || Object.keys(rest).length > 0;
  return typeof before === 'string' && typeof after === 'string' && !hasMore;
}

export const presentEdit: Presenter = (call, context) => {
  const { input } = call;
  const inputs = new Inputs(input);
  const subject = takeFileSubject(call, inputs, context);
  const recorded = recordedHunksOf(call);
  const isAmended = recorded && call.result?.twin.userModified === true;
  const diffs = isAmended
    ? [...diffBlocks(requestedHunksOf(call), 'Proposed'), ...diffBlocks(recorded, 'As amended')]
    : diffBlocks(recorded ?? requestedHunksOf(call));

  const edits = asArray(input.edits);
  if (edits.length > 0 && edits.every(isPlainReplacement)) inputs.drop('edits');
  if (!input.edits && typeof input.old_string === 'string' && typeof input.new_string === 'string')
    inputs.drop('old_string', 'new_string');
  if (input.replace_all === false) inputs.drop('replace_all');

  const result = diffs.length > 0 ? changeResult(call) : plainResult(call);
  return assemble(call, {
    name: 'Edit',
    subject,
    outcome: describeChange(call),
    activity: 'edit',
    blocks: [...diffs, ...inputs.rest(), ...result],
  });
};
