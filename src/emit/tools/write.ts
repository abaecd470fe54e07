import { filePathOf } from '../../transcript/calls/files.ts';
import { recordedHunksOf } from '../../transcript/calls/hunks.ts';
import { asString } from '../../util/json.ts';
import { extensionOf } from '../../util/paths.ts';
import { assemble } from './assemble.ts';
import { changeResult, describeChange, diffBlocks } from './changes.ts';
import { Inputs } from './inputs.ts';
import { plainResult } from './result.ts';
import { takeFileSubject } from './subject.ts';
import type { Block, Presenter } from './view.ts';

export const presentWrite: Presenter = (call, context) => {
  const inputs = new Inputs(call.input);
  const subject = takeFileSubject(call, inputs, context);
  const language = extensionOf(filePathOf(call) ?? '');
  const file = (label: string, text: string | undefined): Block[] =>
    text ? [{ type: 'code', label, text, language, firstLine: 1 }] : [];

  const content = inputs.take('content');
  const amended = asString(call.result?.twin.content);
  const isAmended = amended !== undefined && amended !== content;
  return assemble(call, {
    name: 'Write',
    subject,
    outcome: describeChange(call),
    activity: 'edit',
    blocks: [
      ...diffBlocks(recordedHunksOf(call) ?? [], 'Changes'),
      ...file(isAmended ? 'Proposed' : 'Content', content),
      ...(isAmended ? file('As amended', amended) : []),
      ...inputs.rest(),
      ...(content === undefined ? plainResult(call) : changeResult(call)),
    ],
  });
};
