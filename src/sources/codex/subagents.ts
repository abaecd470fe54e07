// What a thread's subagents say to it. A report may be written three times, and is kept once.
import {
  asObject,
  asObjects,
  asString,
  parseJson,
  type Json,
  type JsonObject,
} from '../../util/json.ts';
import type { ThreadBuilder } from '../common/thread.ts';
import { keep } from '../pick.ts';
import { textIn } from './content.ts';
import type { Keys } from './keys.ts';

const ENVELOPE = /^Message Type: (\w+)\n(?:.*\n){0,6}?Payload:\n?/;

/** Agents are named by paths below `/root`, which would be taken for a home folder. */
export function agentName(path: Json | undefined): string {
  return asString(path)?.replace(/^\/root\/?/, '') || 'the main agent';
}

export class Subagents {
  /** Thread ids, by the call that started each and by the path that names it. */
  private readonly ids = new Map<Json | undefined, string | undefined>();
  private readonly lastReports = new Map<string, string>();

  constructor(
    private readonly thread: ThreadBuilder,
    private readonly keys: Keys,
  ) {}

  activity({ kind, id, event_id, agent_path, agent_thread_id = null }: JsonObject): void {
    if (kind !== 'started') return;
    for (const name of [event_id ?? id, agent_path]) this.ids.set(name, keep.id(agent_thread_id));
  }

  startedBy(call: Json | undefined, result: string): string | undefined {
    return keep.id(asObject(parseJson(result)).agent_id ?? null) ?? this.ids.get(call);
  }

  message({ author, content }: JsonObject): void {
    const whole = textIn(content);
    const [envelope = '', kind] = ENVELOPE.exec(whole) ?? [];
    const [speaker, text] = [agentName(author), whole.slice(envelope.length)];
    if (
      kind === 'FINAL_ANSWER' &&
      this.ids.has(author) &&
      this.report(asString(author), { completed: text })
    )
      return;
    const key = this.keys.next('message');
    const label = kind === 'NEW_TASK' ? 'An encrypted task' : 'An encrypted message';
    if (text.trim() === '') this.thread.notice(key, 'other', label, `From ${speaker}`);
    else this.thread.agentMessage(key, speaker, text);
  }

  notification(json: string): void {
    const { agent_path, agent_id, status } = asObject(parseJson(json));
    this.report(asString(agent_path ?? agent_id), status);
  }

  /** Takes the reports out of a result that lists subagents' states. `target` is the one it was for. */
  withoutReports(result: string, target: Json | undefined): string {
    const { status, previous_status, agents } = asObject(parseJson(result));
    const states: [Json | undefined, Json | undefined][] = [
      ...Object.entries(asObject(status)),
      ...asObjects(agents).map((one): [Json | undefined, Json | undefined] => [
        one.agent_name,
        one.agent_status,
      ]),
    ];
    if (previous_status) states.push([target, previous_status]);
    const lines = states.map(([name, state]) => {
      const isReport = this.report(asString(name), state);
      return `${agentName(name)}: ${isReport ? 'completed' : (asString(state) ?? JSON.stringify(state))}`;
    });
    return lines.length > 0 ? lines.join('\n') : result;
  }

  private report(name: string | undefined, state: Json | undefined): boolean {
    const text = asString(asObject(state).completed);
    const id = this.ids.get(name) ?? keep.id(name ?? null);
    if (!id || !text) return false;
    if (this.lastReports.get(id) !== text)
      this.thread.agentMessage(this.keys.next('report'), 'A subagent', text, id);
    this.lastReports.set(id, text);
    return true;
  }
}
