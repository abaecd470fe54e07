// The Messages API's documented rules for a conversation, written apart from the code that obeys them.
import { runsOf } from '../../src/util/collections.ts';

const blocksIn = (content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

function blockFaults(block) {
  if (block.type === 'text') return block.text.trim() === '' ? ['empty text'] : [];
  if (block.type === 'image') {
    const { media_type: type, data } = block.source ?? {};
    return /^image\/(?:png|jpeg|gif|webp)$/.test(type) && data ? [] : ['broken image'];
  }
  if (block.type === 'tool_use')
    return [block.id, block.name].every((name) => /^[\w-]+$/.test(name)) ? [] : ['bad name'];
  if (block.type !== 'tool_result') return [`block ${block.type}`];
  const inner = blocksIn(block.content);
  const isBadError = block.is_error && (!inner.length || inner.some(({ type }) => type !== 'text'));
  return [...inner.flatMap(blockFaults), ...(isBadError ? ['bad error'] : [])];
}

/** Why the API would refuse these messages. Those in a row with one role count as one. */
export function apiFaults(messages) {
  const turns = runsOf(messages, ({ role }) => role).map((run) =>
    run.flatMap(({ content }) => blocksIn(content)),
  );
  const callsOf = (turn = []) => turn.flatMap(({ type, id }) => (type === 'tool_use' ? id : []));
  const calls = turns.flatMap((turn) => callsOf(turn));
  const faults = turns.flat().flatMap(blockFaults);
  if (messages[0]?.role !== 'user') faults.push('no opening prompt');
  if (messages.some(({ content }) => content.length === 0)) faults.push('empty message');
  if (new Set(calls).size < calls.length) faults.push('repeated call id');
  [...turns, []].forEach((turn, at) => {
    const asked = callsOf(turns[at - 1]);
    const leading = turn.slice(0, asked.length).map((block) => block.tool_use_id);
    const results = turn.filter(({ type }) => type === 'tool_result');
    if (results.length !== asked.length || asked.some((id) => !leading.includes(id)))
      faults.push(`unpaired call or result in message ${at}`);
  });
  return faults;
}
