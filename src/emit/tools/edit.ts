import { replacementsOf, type Replacement } from '../../model/edits.ts';
import {
  hunkBetween,
  recordedHunksOf,
  requestedHunksOf,
  type Hunk,
} from '../../transcript/calls/hunks.ts';
import type { ToolCall } from '../../transcript/types.ts';
import { asArray, isObject, type Json } from '../../util/json.ts';
import { unixLines } from '../../util/text.ts';
import { assemble } from './assemble.ts';
import { changeResult, describeChange, diffBlocks } from './changes.ts';
import { Inputs } from './inputs.ts';
import { plainResult } from './result.ts';
import { takeFileSubject } from './subject.ts';
import type { Block, Presenter } from './view.ts';
import { showsAll, widen } from './widen.ts';

/** A diff shows all there is to it. */
function isPlainReplacement(edit: Json): boolean {
  if (!isObject(edit)) return false;
  const { old_string: before, new_string: after, replace_all: everywhere, ...rest } = edit;
  const hasMore = Boolean(everywhere) || Object.keys(rest).length > 0;
  return typeof before === 'string' && typeof after === 'string' && !hasMore;
}

function diffsOf(call: ToolCall): Block[] {
  const recorded = recordedHunksOf(call);
  if (!recorded) return diffBlocks(requestedHunksOf(call));
  if (call.result?.twin.userModified === true)
    return [
      ...diffBlocks(requestedHunksOf(call), 'Proposed'),
      ...diffBlocks(recorded, 'As amended'),
    ];

  const replacements = replacementsOf(call.input);
  const isShownBy =
    (hunks: Hunk[]) =>
    ({ before, after }: Replacement) =>
      showsAll(hunks, before) && showsAll(hunks, after);
  if (replacements.every(isShownBy(recorded))) return diffBlocks(recorded);

  const [only] = replacements;
  const isSingle = only && replacements.length === 1 && !only.everywhere;
  const wide = isSingle ? widen(recorded, unixLines(only.before)) : undefined;
  if (wide && replacements.every(isShownBy([wide]))) return diffBlocks([wide]);
  const unshown = replacements.filter((replacement) => !isShownBy(recorded)(replacement));
  const requested = unshown.map(({ before, after }) => hunkBetween(before, after));
  return [...diffBlocks(recorded), ...diffBlocks(requested, 'As requested')];
}

export const presentEdit: Presenter = (call, context) => {
  const { input } = call;
  const inputs = new Inputs(input);
  const subject = takeFileSubject(call, inputs, context);
  const diffs = diffsOf(call);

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
