// Pairs calls with their results. A long command is polled by further calls, and an event may
// repeat a call or tell what a script did. Each is shown once, with all of its output.
import { append } from '../../util/collections.ts';
import { asNumber, asObject, asString, type Json, type JsonObject } from '../../util/json.ts';
import type { ThreadBuilder } from '../common/thread.ts';
import { blocksIn, imagesIn, textIn } from './content.ts';
import type { Keys } from './keys.ts';
import { commandLine, requestIn, type Request } from './requests.ts';
import { outputIn, type Output } from './results.ts';
import type { Subagents } from './subagents.ts';

interface Call extends Request {
  id: string;
  output?: Output;
  images: JsonObject[];
  agentId?: string | undefined;
  /** What the event at its end said. */
  ended?: Output;
}

const WAITS_FOR_SUBAGENTS = /^(?:wait|wait_agent|close_agent|list_agents)$/;

function nameOfWaitedFor({ name, input }: Request): string | undefined {
  const id = (value: Json | undefined) => asString(value) ?? asNumber(value) ?? '';
  if (name === 'wait') return `script ${id(input.cell_id)}`;
  return name === 'write_stdin' && !input.chars ? `process ${id(input.session_id)}` : undefined;
}

/** A deleted file's text was never part of the conversation, and is left out. */
function changedFiles(changes: Json | undefined): JsonObject[] {
  return Object.entries(asObject(changes)).map(([path, change]) => {
    const { type, content, unified_diff, move_path } = asObject(change);
    const text = type === 'delete' ? undefined : asString(content ?? unified_diff);
    return { path, type: asString(type), text, move_path: asString(move_path) };
  });
}

export class Calls {
  /** By Codex's id. A call that only waits leads to the one that it waits for. */
  private readonly byId = new Map<Json | undefined, Call>();
  private readonly running = new Map<string | undefined, Call>();
  /** The commands that scripts ran and whose end is yet to come, by their text. */
  private readonly scripted = new Map<Json | undefined, Call[]>();
  private latest: Call | undefined;
  /** What the commands of the latest script printed. */
  private printed: string[] = [];

  constructor(
    private readonly thread: ThreadBuilder,
    private readonly keys: Keys,
    private readonly subagents: Subagents,
  ) {}

  /** Tells whether the item was a call or a result. */
  item(item: JsonObject): boolean {
    const type = asString(item.type) ?? '';
    if (type.endsWith('_output')) this.answer(item);
    else if (type.endsWith('_call')) this.ask(item);
    else return false;
    return true;
  }

  /** Tells whether the event was the end of a call. */
  event(event: JsonObject): boolean {
    const id = event.call_id ?? event.id;
    const isError = event.success === false || event.status === 'failed';
    const status = event.status === 'declined' ? 'refused' : undefined;
    if (event.type === 'exec_command_end' || event.type === 'CommandExecution') {
      // The user's own command is also in a message.
      if (event.source === 'user_shell') return true;
      const [command, text] = [commandLine(event.command), asString(event.aggregated_output) ?? ''];
      const known = this.byId.get(id) ?? this.scripted.get(command)?.pop();
      if (!known) this.printed.push(text.trim());
      const call = known ?? this.start(id, { name: 'shell', input: { command } });
      call.ended = { text, exitCode: asNumber(event.exit_code), status };
      if (call.output ?? !known) this.write(call);
    } else if (event.type === 'patch_apply_end' || event.type === 'FileChange') {
      const { latest } = this;
      const known =
        this.byId.get(id) ??
        (latest?.name === 'apply_patch' && !latest.output ? latest : undefined);
      const call =
        known ??
        this.start(id, { name: 'file_change', input: { files: changedFiles(event.changes) } });
      call.ended = { text: isError ? (asString(event.stderr) ?? '') : '', isError, status };
      if (!known) this.write(call);
    } else if (event.type === 'mcp_tool_call_end' || event.type === 'McpToolCall') {
      // Only this event says that the tool failed. A script's call is in what the script printed.
      const call = this.byId.get(id);
      if (!call) return true;
      const { Ok, Err } = asObject(event.result);
      const hasFailed = isError || Err !== undefined || asObject(Ok).isError === true;
      call.ended = { text: '', isError: hasFailed, status };
      if (call.output) this.write(call);
    } else return false;
    return true;
  }

  private start(given: Json | undefined, request: Request): Call {
    const call = { ...request, id: this.keys.callId(asString(given) ?? ''), images: [] };
    this.byId.set(given, call);
    this.thread.call(call.id, call.name, call.input);
    return call;
  }

  private ask(item: JsonObject): void {
    const request = requestIn(item, this.thread.setting.cwd);
    const awaited = this.running.get(nameOfWaitedFor(request));
    if (awaited) return void this.byId.set(item.call_id, awaited);
    const call = (this.latest = this.start(item.call_id, request));
    if (item.name === 'exec' && call.name === 'shell')
      append(this.scripted, call.input.command, call);
    if (call.name === 'exec') this.printed = [];
    // The model's provider runs it, and records no result.
    if (item.type === 'web_search_call') this.write(call);
  }

  private answer({ call_id, output }: JsonObject): void {
    const call = this.byId.get(call_id) ?? this.start(call_id, { name: '', input: {} });
    const { text: whole, ...outcome } = outputIn(output);
    const blocks = call.name.includes('__') ? blocksIn(whole) : undefined;
    let text = blocks ? textIn(blocks) : whole;
    if (call.name === 'spawn_agent') {
      call.agentId = this.subagents.startedBy(call_id, text);
      if (call.agentId) text = '';
      else outcome.isError = !text.startsWith('{');
    }
    if (call.name === 'apply_patch' && text === '{}') text = '';
    if (call.name === 'exec')
      text = this.printed.reduce((rest, one) => rest.replace(one, ''), text);
    if (WAITS_FOR_SUBAGENTS.test(call.name))
      text = this.subagents.withoutReports(text, call.input.target ?? call.input.id);
    call.output = { ...outcome, text: (call.output?.running ? call.output.text : '') + text };
    call.images.push(...imagesIn(blocks ?? output));
    if (outcome.running) this.running.set(outcome.running, call);
    this.write(call);
  }

  private write({ id, output, ended, images, agentId }: Call): void {
    const exitCode = output?.exitCode ?? ended?.exitCode;
    const isUnfinished = !output || (output.running !== undefined && ended?.text);
    const text = (isUnfinished ? ended?.text : output.text) ?? '';
    this.thread.result(id, [{ type: 'text', text }, ...images], {
      isError: Boolean(output?.isError || ended?.isError || exitCode),
      status: output?.status ?? ended?.status,
      exitCode,
      agentId,
    });
  }
}
