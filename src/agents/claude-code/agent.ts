import { isUuid } from '../../util/ids.ts';
import type { Agent } from '../agent.ts';
import { actionOf } from './actions.ts';
import { lineageHints } from './lineage.ts';
import { carriesFile, dependenceOf, dropFile, omitOutput } from './privacy.ts';
import { queuedMessages } from './queue.ts';
import { isCaveat, isHidden, isReply, recordedTitle } from './records.ts';
import { restore } from './restore/session.ts';
import { partsOf, promptsIn, unknownNamesIn } from './speakers.ts';
import { handsOverPlan } from './tags.ts';

export const claudeCode: Agent = {
  assistant: 'Claude',
  resumeCommands(id) {
    // An id that is no uuid was made from the name of a renamed file, and cannot be resumed.
    const resume = `claude --resume ${id}`;
    return isUuid(id) ? { resume, fork: `${resume} --fork-session` } : undefined;
  },
  restore,
  actionOf,
  promptsIn,
  isReply,
  isBoilerplate: isCaveat,
  isHidden,
  partsOf,
  unknownNamesIn,
  queuedMessages,
  handsOverPlan,
  titleOf: recordedTitle,
  withoutForkSuffix: (title) => title.replace(/(?:…|\.{3})?(?: \((?:fork|branch)[^)]*\))*$/i, ''),
  isCopied: (record) => (record.requestSessionId ?? record.forkedFrom) !== undefined,
  lineageHints,
  dependenceOf,
  carriesFile,
  dropFile,
  omitOutput,
};
