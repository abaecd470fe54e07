// AutoGen 0.2 and AG2. Roles are the initiator's view, so its own prompts are `assistant`.
import { asObjects, asString } from '../util/json.ts';
import { historiesIn } from './histories.ts';
import { recordOf } from './messages.ts';
import { asidesOf, callsOf, hasRole, identifiedWithAsides } from './openai.ts';
import { emptySession, type Format } from './source.ts';

export const autogen: Format = {
  name: 'autogen',
  label: 'AutoGen',
  recognises(object, index) {
    if (asObjects(object.chat_history).some(hasRole)) return true;
    const [first = object, ...others] = asObjects(object.messages);
    const opensAsAgent = index === 0 && first.role === 'assistant' && 'name' in first;
    return opensAsAgent || [first, ...others].some((said) => 'tool_responses' in said);
  },
  *read(group, report) {
    for (const { name, history } of historiesIn(group, report, hasRole)) {
      const session = emptySession('', group.format);
      const all = asObjects(history.chat_history ?? history.messages);
      const opener = all.find(({ role }) => role !== 'system');
      session.main = all.flatMap((said) => {
        const isCall = callsOf(said).length > 0;
        const isOpener =
          said.name && opener?.name ? said.name === opener.name : said.role === opener?.role;
        const unnamed = isCall ? 'Agent' : isOpener ? 'Initiator' : 'Responder';
        const speaker = asString(said.name) ?? unnamed;
        const asides = hasRole(said) ? asidesOf(said, session, speaker) : [];
        return [...asides, recordOf(said, session, isOpener && !isCall, speaker)];
      });
      yield identifiedWithAsides(session, name);
    }
  },
};
