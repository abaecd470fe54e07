// What was said in a thread, without the text that Codex injects as user messages.
import type { JsonObject } from '../../util/json.ts';
import type { ThreadBuilder } from '../common/thread.ts';
import { imagesIn, textIn } from './content.ts';
import type { Keys } from './keys.ts';
import type { Subagents } from './subagents.ts';

const INJECTED =
  /^\s*(?:# AGENTS\.md instructions|<(?:user_instructions|environment_context|recommended_plugins|skill|turn_aborted|subagent_notification|user_action|user_shell_command)>)/;
const REQUEST_HEADING = /^## My request for Codex:\s*/m;
const SHELL_COMMAND = /^\s*<user_shell_command>\s*<command>\n?([^]*?)\n?<\/command>([^]*)/;

/** The text before and after the first match. One pattern for both would take quadratic time. */
function around(text: string, pattern: RegExp): [string, string] | undefined {
  const match = pattern.exec(text);
  if (!match) return undefined;
  return [text.slice(0, match.index), text.slice(match.index + match[0].length)];
}

export class Messages {
  /** A prompt's images are in the model's copy of it, which comes first. */
  private images: JsonObject[] = [];
  private lastReply = '';
  private lastThought: { key: string; text: string; uuid: string | undefined } | undefined;

  constructor(
    private readonly thread: ThreadBuilder,
    private readonly keys: Keys,
    private readonly subagents: Subagents,
  ) {}

  prompt(whole: string, own: JsonObject[]): void {
    const { thread, keys } = this;
    const [context, text = whole] = around(whole, REQUEST_HEADING) ?? [];
    const images = this.images.length > 0 ? this.images : own;
    thread.prompt(keys.forWords('prompt', whole), [{ type: 'text', text }, ...images]);
    this.images = [];
    if (context?.trim())
      thread.notice(keys.next('editor'), 'reminder', 'Context from the editor', context.trim());
  }

  /** Reads a user message of the model's history, and tells whether nobody typed it. */
  context({ content }: JsonObject): boolean {
    const { thread, keys } = this;
    const text = textIn(content);
    if (!INJECTED.test(text)) {
      this.images = imagesIn(content);
      return false;
    }
    const [, command, result = ''] = SHELL_COMMAND.exec(text) ?? [];
    if (command !== undefined) {
      const failure = /^Exit code: (?!0$).*\n/m.exec(result)?.[0] ?? '';
      const output =
        around(result.slice(0, result.lastIndexOf('</result>')), /^Output:\n/m)?.[1] ?? '';
      thread.notice(keys.next('shell'), 'shell', 'Shell command', command);
      thread.notice(keys.next('output'), 'output', 'Output', (failure + output).trimEnd());
    }
    const cwd = /^\s*<environment_context>[^]*?<cwd>([^<\n]+)<\/cwd>/.exec(text)?.[1];
    thread.setting.cwd ??= cwd;
    const notification = /^\s*<subagent_notification>([^]*)<\//.exec(text)?.[1];
    if (notification) this.subagents.notification(notification);
    return true;
  }

  reply(whole: string): void {
    const { thread, keys } = this;
    const [before = '', rest = ''] = around(whole, /^<proposed_plan>\s*/m) ?? [];
    const [plan, after = ''] = around(rest, /^<\/proposed_plan>/m) ?? [];
    const say = (text: string) => text.trim() && thread.reply(keys.forWords('reply', text), text);
    this.lastReply = whole.trim();
    say(plan === undefined ? whole : before);
    if (plan === undefined) return;
    const id = keys.callId('plan');
    thread.call(id, 'proposed_plan', { plan });
    thread.result(id, '');
    say(after);
  }

  /** Most reasoning is encrypted. Open models give it whole. */
  reasoning({ summary, content }: JsonObject): void {
    const text = textIn(content, '\n\n') || textIn(summary, '\n\n');
    if (!text.trim()) return;
    // Some models restate the summary so far in each further item of a reply.
    const last = this.lastThought;
    const isRestated = last && last.uuid === this.thread.leaf && text.startsWith(last.text);
    const key = isRestated ? last.key : this.keys.next('reasoning');
    this.lastThought = { key, text, uuid: this.thread.thinking(key, text).uuid };
  }

  compaction(summary: string | undefined): void {
    const isRepeat = this.lastReply !== '' && summary?.trimEnd().endsWith(this.lastReply);
    this.thread.compaction(this.keys.next('compaction'), isRepeat ? undefined : summary);
  }
}
