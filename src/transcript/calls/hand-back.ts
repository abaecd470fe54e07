// What a subagent gave back to the call that started it.
import { AGENT_TOOLS } from '../../model/agents.ts';
import type { ToolCall } from '../types.ts';
import { statusOf } from './status.ts';

export function isBackgroundAgent({ result }: ToolCall): boolean {
  if (!result) return false;
  return result.twin.status === 'async_launched' || result.text.startsWith('Async agent launched');
}

const HAND_BACK = /^\[Subagent hand-back\][^]{0,2000}?The report follows:[ \t]*\n?/m;

const AGENT_ID = /(?:^|\n)agentId: [\w-]+(?: \(.*)?(?:\nworktree\w+: .*)*$/;

/** A subagent's result in its three parts. */
export function splitHandBack(text: string): { notes: string; report: string; trailer: string } {
  const whole = text.trimEnd();
  const usage = whole.endsWith('</usage>') ? whole.lastIndexOf('\n<usage>') : -1;
  const body = (usage === -1 ? whole : whole.slice(0, usage)).trimEnd().replace(AGENT_ID, '');
  const trailer = whole.slice(body.length).trim();
  const preamble = HAND_BACK.exec(body);
  if (!preamble) return { notes: '', report: body.trim(), trailer };
  const report = body.slice(preamble.index + preamble[0].length).replace(/^ {1,2}/gm, '');
  return { notes: body.slice(0, preamble.index).trim(), report: report.trim(), trailer };
}

/** Undefined when the agent failed or is still at work. */
export function handBackOf(call: ToolCall): string | undefined {
  if (!AGENT_TOOLS.has(call.name)) return undefined;
  return statusOf(call) === 'ok' && !isBackgroundAgent(call) ? call.result?.text : call.followUp;
}
