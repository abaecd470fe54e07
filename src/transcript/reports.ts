// What arrives for a call after its result: a skill's instructions, a notification, or a subagent's
// report. A report is shown once, at its call, and leaves a link where it arrived.
import type { Agent, MessagePart, NoticePart, RecordedCall } from '../agents/agent.ts';
import { delegationOf } from '../model/actions.ts';
import type {
  AgentMessage,
  Item,
  Notice,
  Prompt,
  Reply,
  Thinking,
  ToolCall,
} from '../model/transcript.ts';

/** An item that may still have to be tied to its call. */
export type LinkableItem =
  | Prompt
  | Reply
  | Thinking
  | (ToolCall & RecordedCall)
  | (Notice & Pick<NoticePart, 'about'>)
  | (AgentMessage & Pick<MessagePart, 'about' | 'isReport'>);

/** Gives a function to pass a thread's items through, in order. */
export function callLinker(agent: Agent): (item: LinkableItem) => Item | [] {
  const calls = new Map<string | undefined, ToolCall & RecordedCall>();
  const tasks = new Map<string | undefined, ToolCall & RecordedCall>();

  const follow = (call: ToolCall & RecordedCall, text: string): boolean => {
    if (call.followUp !== undefined) return call.followUp.trim() === text.trim();
    call.followUp = text;
    call.action = agent.actionOf(call);
    return true;
  };

  return (item) => {
    if (item.kind === 'call') {
      const task = delegationOf(item.action).subagent ?? item.action.taskId;
      if (item.id) calls.set(item.id, item);
      if (task && !tasks.has(task)) tasks.set(task, item);
    }
    if (item.kind !== 'notice' && item.kind !== 'message') return item;
    const call = calls.get(item.about?.callId) ?? tasks.get(item.about?.taskId);
    if (!call) return item;

    if (item.kind === 'notice') {
      if (item.notice === 'notification') return { ...item, call };
      const isFirst = call.followUp === undefined && item.images.length === 0;
      return isFirst && follow(call, item.text) ? [] : item;
    }
    const speaker = delegationOf(call.action).description ?? item.speaker;
    // A subagent that was resumed reports again, and that is a message in its own place.
    if (!item.isReport || !follow(call, item.text)) return { ...item, speaker };
    return {
      ...item,
      kind: 'notice',
      notice: 'notification',
      speaker: undefined,
      label: item.note ?? `${speaker ?? 'A subagent'} reported`,
      images: [],
      isProse: true,
      call,
      shownAt: { item: call, linkText: 'Read the report, at its call' },
    };
  };
}
