// What a thread's subagents say to it. A report may be written three times, and is kept once.
import { asObject, asString, parseJson, type Json, type JsonObject } from '../../util/json.ts';
import type { ThreadBuilder } from '../common/thread.ts';
import { keep } from '../pick.ts';
import { textIn } from './content.ts';
import type { Keys } from './keys.ts';

const ENVELOPE = /^Message Type: (\w+)\n(?:.*\n){0,6}?Payload:\n?/;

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
    const [speaker, text] = [asString(author) ?? 'Another agent', whole.slice(envelope.length)];
    const key = this.keys.next('message');
    const label = `${kind === 'NEW_TASK' ? 'A task' : 'A message'} from another agent, encrypted`;
    if (text.trim() === '') this.thread.notice(key, 'other', label, `From ${speaker}`);
    else {
      const subagent = kind === 'FINAL_ANSWER' ? this.ids.get(author) : undefined;
      this.thread.agentMessage(key, speaker, text, subagent);
    }
  }

  notification(json: string): void {
    const { agent_path, agent_id, status } = asObject(parseJson(json));
    this.report(asString(agent_path ?? agent_id), status);
  }

  /** Takes the reports out of a result that lists subagents' states. `target` is the one it was for. */
  withoutReports(result: string, target: Json | undefined): string {
    const { status, previous_status } = asObject(parseJson(result));
    const states = Object.entries(asObject(status));
    if (previous_status) states.push([asString(target) ?? '', previous_status]);
    const lines = states.map(([id, state]) => {
      const isReport = this.report(id, state);
      return `${id}: ${isReport ? 'completed' : (asString(state) ?? JSON.stringify(state))}`;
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
