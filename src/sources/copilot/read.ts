// Sorts a session's events into its threads: subagents' events lie between the main thread's.
import type { StoredRecord } from '../../model/records.ts';
import { isUuid } from '../../util/ids.ts';
import { asNumber, asObject, asString, type Json, type JsonObject } from '../../util/json.ts';
import { callIdOf, countUnknown, ThreadBuilder, type Setting } from '../common/thread.ts';
import { numberer, subagentMeta, title } from '../compose.ts';
import { readJsonl } from '../jsonl.ts';
import { toIsoTime } from '../pick.ts';
import { emptySession, type ReadReport, type SourceGroup, type SourceSession } from '../source.ts';
import { Conversation, type Call } from './conversation.ts';
import { titleBeside } from './files.ts';

/** Bookkeeping, the system prompt, and events that repeat what is read elsewhere. */
const IGNORED =
  /^(?:(?:hook|permission|subagent|skill|user_input|elicitation|external_tool|exit_plan_mode|pending_messages)\.\w+|system\.message|assistant\.(?:turn_\w+|intent|usage|message_start|\w+_delta)|tool\.execution_(?:progress|partial_result)|session\.(?:\w+_changed|\w+_loaded|usage_\w+|auto_mode_resolved|compaction_start|task_complete|truncation|handoff|idle|binary_asset))$/;

interface Subagent {
  meta: StoredRecord;
  conversation: Conversation;
}

class Events {
  private readonly calls = new Map<Json | undefined, Call>();
  /** By Copilot's id for each, which a later subagent may have again. */
  private readonly running = new Map<Json | undefined, Subagent>();
  private readonly numbered = numberer();
  private readonly setting: Setting = {};
  private shutdown: JsonObject = {};
  readonly subagents = new Map<string, Subagent>();
  readonly main: Conversation;
  title: string | undefined;

  constructor(
    private readonly session: SourceSession,
    private readonly report: ReadReport,
  ) {
    this.main = this.newConversation();
  }

  read(event: JsonObject): void {
    const { setting } = this;
    const [type = '', data] = [asString(event.type), asObject(event.data)];
    setting.timestamp = toIsoTime(event.timestamp);
    if (/^session\.(?:start|resume|context_changed)$/.test(type)) {
      const { cwd, branch } = asObject(data.context ?? data);
      if (cwd) Object.assign(setting, { cwd: asString(cwd), gitBranch: asString(branch) });
      setting.version = asString(data.copilotVersion) ?? setting.version;
      this.main.thread.model = asString(data.selectedModel) ?? this.main.thread.model;
    } else if (type === 'session.shutdown') this.shutdown = event;
    else if (type === 'session.title_changed') this.title = asString(data.title);
    else if (type === 'subagent.started')
      this.start(event.agentId ?? data.toolCallId, data.toolCallId, asString(data.agentName));
    else if (!IGNORED.test(type)) {
      const agent = event.agentId ?? data.parentToolCallId;
      const subagent = agent ? (this.running.get(agent) ?? this.start(agent, agent)) : undefined;
      const isKnown = (subagent?.conversation ?? this.main).read(this.keyOf(event), event);
      if (!isKnown) countUnknown(this.report, event.type);
    }
  }

  /** The last shutdown has the totals of every run, so each model has one record, which is replaced. */
  usage(): StoredRecord[] {
    const thread = new ThreadBuilder(`copilot/${this.session.id}`, this.session);
    const { data, timestamp } = this.shutdown;
    thread.setting.timestamp = toIsoTime(timestamp);
    return Object.entries(asObject(asObject(data).modelMetrics)).map(([model, metrics]) => {
      const usage = asObject(asObject(metrics).usage);
      const tokens = (kind: string) => asNumber(usage[`${kind}Tokens`]) ?? 0;
      const [cacheRead, cacheWrite] = [tokens('cacheRead'), tokens('cacheWrite')];
      const input = Math.max(0, tokens('input') - cacheRead - cacheWrite);
      thread.model = model;
      return thread.usage(model, { input, output: tokens('output'), cacheRead, cacheWrite });
    });
  }

  /** An id that is no uuid may be another session's too. */
  private keyOf({ id, type, timestamp }: JsonObject): string {
    if (typeof id === 'string' && isUuid(id)) return id;
    return this.numbered(JSON.stringify([this.session.id, id, type, timestamp]));
  }

  private newConversation(subagent?: string): Conversation {
    const thread = new ThreadBuilder('copilot', this.session);
    thread.setting = this.setting;
    return new Conversation(thread, this.calls, subagent);
  }

  private start(agent: Json | undefined, callId: Json | undefined, agentType?: string): Subagent {
    const call = this.calls.get(callId);
    const id = call?.id ?? callIdOf(JSON.stringify([this.session.id, agent]));
    const subagent = this.subagents.get(id) ?? {
      meta: subagentMeta({ agentType, toolUseId: call?.id, parentAgentId: call?.madeBy }),
      conversation: this.newConversation(id),
    };
    this.subagents.set(id, subagent);
    this.running.set(agent, subagent).set(callId, subagent);
    if (call) call.started = subagent.conversation;
    return subagent;
  }
}

export function* readSession(group: SourceGroup, report: ReadReport): Generator<SourceSession> {
  // A session may have a file of each layout. The old one sorts first, and the store merges them.
  for (const path of group.files) {
    const session = emptySession(group.name, group.format);
    const events = new Events(session, report);
    for (const event of readJsonl(path, report.warn)) events.read(event);
    // What is replaced as the session grows comes first, where it cannot disturb the turns' order.
    const name = title(titleBeside(group.files) ?? events.title);
    session.main = [...name, ...events.usage(), ...events.main.thread.records];
    for (const [id, { meta, conversation }] of events.subagents) {
      const { records } = conversation.thread;
      if (records.length > 0) session.subagents.set(id, [meta, ...records]);
    }
    yield session;
  }
}
