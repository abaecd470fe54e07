// AutoGen 0.2 and AG2. Roles are as the initiator sees them, so its own prompts are `assistant`.
import { asObjects, asString } from '../util/json.ts';
import { historiesIn, identified } from './compose.ts';
import { asidesOf, callsOf, hasRole, recordOf } from './messages.ts';
import { emptySession, type Format } from './source.ts';

export const autogen: Format = {
  name: 'autogen',
  label: 'AutoGen',
  sharesIds: true,
  recognises(object, index) {
    if (asObjects(object.chat_history).some(hasRole)) return true;
    const [first = object, ...others] = asObjects(object.messages);
    const opensAsAgent = index === 0 && first.role === 'assistant' && 'name' in first;
    return opensAsAgent || [first, ...others].some((entry) => 'tool_responses' in entry);
  },
  *read(group, report) {
    for (const { name, history } of historiesIn(group, report, hasRole)) {
      const session = emptySession('', group.format);
      const all = asObjects(history.chat_history ?? history.messages);
      const opener = all.find(({ role }) => role !== 'system');
      session.main = all.flatMap((entry) => {
        const isCall = callsOf(entry).length > 0;
        const isOpener =
          entry.name && opener?.name ? entry.name === opener.name : entry.role === opener?.role;
        const unnamed = isCall ? 'Agent' : isOpener ? 'Initiator' : 'Responder';
        const speaker = asString(entry.name) ?? unnamed;
        const asides = hasRole(entry) ? asidesOf(entry, session, speaker) : [];
        return [...asides, recordOf(entry, session, isOpener && !isCall, speaker)];
      });
      yield identified(session, name);
    }
  },
};
