// Turns a session's entries into records.
import { textOf, toBlocks } from '../../model/records.ts';
import { totalTokens } from '../../model/usage.ts';
import { append } from '../../util/collections.ts';
import { asNumber, asObject, asString, type Json, type JsonObject } from '../../util/json.ts';
import { callIdOf, countUnknown, imageBlock, type ThreadBuilder } from '../common/thread.ts';
import type { ReadReport } from '../source.ts';

/** Settings, bookmarks, extensions' own state, and the system prompt. */
const IGNORED =
  /^(?:model_change|thinking_level_change|session_info|label|custom|context_edit|usage|system)$/;
const SKILL = /^<skill name="([^"]+)" location="[^"]*">\n([^]*?)\n<\/skill>(?:\n\n([^]*))?$/;
/** What `pi @file` puts before the first prompt. */
const ATTACHED_FILES = /^(?:<file name="[^"\n]+">[^]*?<\/file>\n)+/;
const EXIT_CODE = /(?:^|\n\n)Command exited with code (\d+)$/;
const ABORTED = /(?:^|\n)(?:Command|Operation) aborted$/;

function withImages(text: string, content: Json | undefined): JsonObject[] {
  const images = toBlocks(content).filter(({ type }) => type === 'image');
  return [{ type: 'text', text }, ...images.map(({ data }) => imageBlock(data))];
}

export class Conversation {
  /** Our ids for the last reply's unanswered calls, by the ids that it gave them, which can repeat. */
  private readonly calls = new Map<Json | undefined, string[]>();

  constructor(
    private readonly thread: ThreadBuilder,
    private readonly report: ReadReport,
  ) {}

  read(key: string, entry: JsonObject): void {
    const { thread } = this;
    const isMessage = entry.type === 'message';
    const fields = isMessage ? asObject(entry.message) : entry;
    // The role `custom` is a message, though an entry of that type is not.
    const kind = isMessage ? (fields.role === 'custom' ? 'hookMessage' : fields.role) : entry.type;
    if (kind !== 'usage') thread.model = asString(fields.model ?? fields.modelId) ?? thread.model;
    switch (kind) {
      case 'user':
        this.prompt(key, fields);
        break;
      case 'assistant':
        this.reply(key, fields);
        break;
      case 'toolResult':
        this.result(key, fields);
        break;
      case 'bashExecution':
        this.shell(key, fields);
        break;
      case 'compaction':
      case 'compactionSummary':
        thread.compaction(key, asString(fields.summary));
        break;
      case 'branch_summary':
      case 'branchSummary':
        if (fields.summary)
          thread.notice(key, 'summary', 'Summary of the branch left', asString(fields.summary));
        break;
      case 'custom_message':
      case 'hookMessage':
        // What an extension hid from the person was an instruction to the model.
        if (fields.display !== false)
          thread.notice(key, 'other', 'From an extension', textOf(fields.content));
        break;
      default:
        if (!IGNORED.test(asString(kind) ?? '')) countUnknown(this.report, kind);
    }
    this.usage(key, fields);
  }

  private prompt(key: string, { content }: JsonObject): void {
    const { thread } = this;
    const whole = textOf(content);
    const [, skill, instructions, request = ''] = SKILL.exec(whole) ?? [];
    const [files = ''] = ATTACHED_FILES.exec(whole) ?? [];
    const typed = skill ? `/skill:${skill} ${request}`.trim() : whole.slice(files.length);
    thread.prompt(key, withImages(typed || whole, content));
    if (skill) thread.notice(`${key}/skill`, 'expansion', 'Skill instructions', instructions);
    if (files && typed) thread.notice(`${key}/files`, 'expansion', 'Attached files', files.trim());
  }

  private reply(key: string, { content, stopReason, errorMessage }: JsonObject): void {
    const { thread } = this;
    this.calls.clear();
    toBlocks(content).forEach((block, at) => {
      const text = asString(block.text ?? block.thinking) ?? '';
      if (block.type === 'toolCall') {
        const id = callIdOf(`${key}/${at}`);
        append(this.calls, block.id, id);
        thread.call(id, asString(block.name) ?? '', block.arguments ?? {});
      } else if (block.type === 'text') {
        if (text.trim()) thread.reply(`${key}/${at}`, text);
      } else if (block.type !== 'thinking') countUnknown(this.report, block.type);
      else if (text.trim() && !block.redacted) thread.thinking(`${key}/${at}`, text);
    });
    if (stopReason === 'aborted') thread.notice(key, 'interruption', 'Interrupted');
    if (stopReason === 'error') thread.notice(key, 'error', 'Error', asString(errorMessage));
  }

  private result(key: string, { toolCallId, content, isError }: JsonObject): void {
    const id = this.calls.get(toolCallId)?.shift() ?? callIdOf(key);
    const whole = textOf(content);
    const exit = isError ? EXIT_CODE.exec(whole) : null;
    this.thread.result(id, withImages(whole.slice(0, exit?.index), content), {
      isError: isError === true,
      exitCode: exit ? Number(exit[1]) : undefined,
      status: isError && ABORTED.test(whole) ? 'interrupted' : undefined,
    });
  }

  private shell(key: string, { command, output, exitCode, cancelled }: JsonObject): void {
    const code = asNumber(exitCode);
    const printed = (code ? `Exit code: ${code}\n` : '') + (asString(output) ?? '');
    this.thread.notice(key, 'shell', 'Shell command', asString(command));
    this.thread.notice(`${key}/output`, 'output', 'Output', printed.trimEnd());
    if (cancelled) this.thread.notice(`${key}/cancelled`, 'interruption', 'Interrupted');
  }

  /** A request outside the conversation may use another model, which the replies do not take on. */
  private usage(key: string, fields: JsonObject): void {
    const { thread } = this;
    const counted = (name: string) => asNumber(asObject(fields.usage)[name]) ?? 0;
    const usage = {
      input: counted('input'),
      output: counted('output'),
      cacheRead: counted('cacheRead'),
      cacheWrite: counted('cacheWrite'),
    };
    const { model } = thread;
    thread.model = asString(fields.model) ?? model;
    if (totalTokens(usage) > 0) thread.usage(key, usage);
    thread.model = model;
  }
}
