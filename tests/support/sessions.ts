// Invented sessions, written as Claude Code writes them.
import { join } from 'node:path';
import { writeFile } from '../../src/util/files.ts';
import { derivedUuid } from '../../src/util/ids.ts';
import { scratch } from './stemma.ts';

/** Each method appends a record and gives its uuid. `extra` overrides the record's fields. */
export class Session {
  records = [];
  /** The next record's parent. Set it to an earlier uuid to rewind. */
  leaf = null;

  constructor(name, { cwd = '/home/ana/shop', start = '2026-03-01T09:00:00Z', ...envelope } = {}) {
    this.id = derivedUuid(name);
    this.time = Date.parse(start);
    this.envelope = { cwd, gitBranch: 'main', version: '2.1.358', ...envelope };
  }

  add(fields) {
    const uuid = derivedUuid(`${this.id}/${this.records.length}`);
    const timestamp = new Date((this.time += 1000)).toISOString();
    const record = {
      parentUuid: this.leaf,
      uuid,
      sessionId: this.id,
      timestamp,
      ...this.envelope,
      ...fields,
    };
    this.records.push(record);
    return (this.leaf = record.uuid);
  }

  /** A record outside the chain, such as a title or a queue line. */
  note(record) {
    this.records.push({ sessionId: this.id, ...record });
  }

  user(content, extra) {
    return this.add({ type: 'user', message: { role: 'user', content }, ...extra });
  }

  assistant(content, extra) {
    const usage = { input_tokens: 3, output_tokens: 10, cache_read_input_tokens: 100 };
    const id = `msg_${this.id.slice(0, 8)}_${this.records.length}`;
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    const message = {
      id,
      role: 'assistant',
      model: 'claude-test',
      content: blocks,
      usage,
      ...extra?.message,
    };
    return this.add({ type: 'assistant', ...extra, message });
  }

  thinking(text) {
    return this.assistant([{ type: 'thinking', thinking: text }]);
  }

  /** A call and its result. Gives the call's uuid. */
  tool(name, input, result = '', { structured, isError } = {}) {
    const id = `toolu_${this.id.slice(0, 8)}_${this.records.length}`;
    const uuid = this.assistant([{ type: 'tool_use', id, name, input }]);
    this.user([{ type: 'tool_result', tool_use_id: id, content: result, is_error: isError }], {
      toolUseResult: structured,
    });
    return uuid;
  }

  /** A prompt and its reply. Gives the reply's uuid. */
  turn(prompt, reply) {
    this.user(prompt);
    return this.assistant(reply);
  }

  /** As `--fork-session` copies it. */
  fork(name) {
    const fork = new Session(name, {
      ...this.envelope,
      start: new Date(this.time + 60_000).toISOString(),
    });
    fork.leaf = this.leaf;
    fork.records = structuredClone(this.records).map((record) => ({
      ...(record.type === 'assistant' && { requestSessionId: this.id }),
      ...record,
      sessionId: fork.id,
    }));
    return fork;
  }

  get jsonl() {
    return this.records.map((record) => `${JSON.stringify(record)}\n`).join('');
  }
}

/** Writes sessions into one project folder, and gives that folder. */
export function writeSource(sessions, folder = scratch()) {
  for (const session of sessions) writeFile(join(folder, `${session.id}.jsonl`), session.jsonl);
  return folder;
}
