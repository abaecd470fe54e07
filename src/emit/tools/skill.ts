import { asString } from '../../util/json.ts';
import { assemble } from './assemble.ts';
import { Inputs } from './inputs.ts';
import { proseBlocks, resultBlocks } from './result.ts';
import type { Presenter } from './view.ts';

export const presentSkill: Presenter = (call) => {
  const skill = asString(call.input.skill) ?? asString(call.input.command) ?? '';
  return assemble(call, {
    name: 'Skill',
    subject: `${skill} ${asString(call.input.args) ?? ''}`,
    activity: 'other',
    showsFollowUp: true,
    blocks: [
      ...new Inputs(call.input).rest(),
      ...resultBlocks(call, (body) => (body === `Launching skill: ${skill}` ? [] : undefined)),
      ...proseBlocks('Instructions', call.followUp),
    ],
  });
};
