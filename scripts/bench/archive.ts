// A seeded, invented archive in Claude Code's own layout, for benchmarks.
import { join } from 'node:path';
import { writeFile } from '../../src/util/files.ts';
import { derivedUuid } from '../../src/util/ids.ts';
import type { JsonObject } from '../../src/util/json.ts';
import { Prose, Random, wordAt } from './prose.ts';

export interface ArchiveSize {
  sessions: number;
  bytes: number;
}

const FORK_SHARE = 0.08;
const SUBAGENT_SHARE = 0.08;
const FIRST_START = Date.UTC(2026, 0, 5);
const BETWEEN_SESSIONS = 3 * 3_600_000;

/** One file's records: a session's main conversation, or a subagent's. */
class Log {
  records: JsonObject[] = [];
  readonly agents: Log[] = [];
  private leaf: string | null = null;
  private readonly prose: Prose;

  constructor(
    readonly id: string,
    readonly envelope: JsonObject & { cwd: string },
    private time: number,
    private readonly random: Random,
  ) {
    this.prose = new Prose(random);
  }

  /** As `--fork-session` copies it. */
  inherit(parent: Log): void {
    this.leaf = parent.leaf;
    this.records = parent.records
      .filter(({ uuid }) => uuid)
      .map((record) => ({
        ...(record.type === 'assistant' && { requestSessionId: parent.id }),
        ...record,
        sessionId: this.id,
      }));
  }

  turn(prompt: string, mayDelegate: boolean): string {
    const { random, prose } = this;
    this.user(prompt);
    if (random.next() < 0.5)
      this.assistant({ type: 'thinking', thinking: prose.paragraph(), signature: 'x'.repeat(400) });
    random.times(1, 10, () => this.step());
    if (mayDelegate && random.next() < SUBAGENT_SHARE) this.delegate();
    const reply = prose.markdown();
    this.assistant({ type: 'text', text: reply });
    return reply;
  }

  private step(): void {
    const { random, prose } = this;
    if (random.next() < 0.3) this.assistant({ type: 'text', text: prose.sentence() });
    const file_path = `${this.envelope.cwd}/${prose.path()}`;
    const kind = random.next();
    if (kind < 0.4) {
      const stdout = random.times(1, 40, () => prose.words(3, 12)).join('\n');
      const input = { command: `npm test -- ${prose.path()}`, description: prose.words(3, 6) };
      this.call('Bash', input, stdout, { stdout, stderr: '', interrupted: false });
    } else if (kind < 0.7) {
      const content = prose.code(200);
      const numbered = content.split('\n').map((line, at) => `${at + 1}\t${line}`);
      const structured = { type: 'text', file: { filePath: file_path, content } };
      this.call('Read', { file_path }, numbered.join('\n'), structured);
    } else if (kind < 0.9) {
      const input = { file_path, old_string: prose.code(8), new_string: prose.code(16) };
      this.call('Edit', input, `The file ${file_path} has been updated.`, { filePath: file_path });
    } else {
      this.call('Grep', { pattern: prose.name() }, random.times(1, 20, prose.path).join('\n'), {});
    }
  }

  private delegate(): void {
    const agentId = `a${derivedUuid(`${this.id}/agent/${this.agents.length}`).slice(-12)}`;
    const envelope = { ...this.envelope, isSidechain: true, agentId, sessionId: this.id };
    const agent = new Log(agentId, envelope, this.time, this.random);
    const input = { description: this.prose.words(3, 5), prompt: this.prose.paragraph() };
    this.agents.push(agent);
    this.call('Agent', input, agent.turn(input.prompt, false), { status: 'completed', agentId });
  }

  private call(name: string, input: JsonObject, content: string, toolUseResult: JsonObject): void {
    const id = `toolu_${this.id}_${this.records.length}`;
    this.assistant({ type: 'tool_use', id, name, input });
    this.user([{ type: 'tool_result', tool_use_id: id, content }], { toolUseResult });
  }

  private user(content: string | JsonObject[], more?: JsonObject): void {
    this.add({ type: 'user', message: { role: 'user', content }, ...more });
  }

  private assistant(block: JsonObject): void {
    const usage = {
      input_tokens: this.random.skewed(1, 50),
      output_tokens: this.random.skewed(20, 2000),
      cache_read_input_tokens: this.random.skewed(10_000, 150_000),
    };
    const id = `msg_${this.id}_${this.records.length}`;
    const message = { id, role: 'assistant', model: 'claude-invented', content: [block], usage };
    this.add({ type: 'assistant', message });
  }

  private add(fields: JsonObject): void {
    const uuid = derivedUuid(`${this.id}/${this.records.length}`);
    const timestamp = new Date((this.time += this.random.skewed(1000, 20_000))).toISOString();
    const placed = { parentUuid: this.leaf, uuid, timestamp, sessionId: this.id };
    this.records.push({ ...placed, ...this.envelope, ...fields });
    this.leaf = uuid;
  }
}

/** Writes a `projects` folder until either limit is reached. A larger archive extends a smaller. */
export function generateArchive(
  folder: string,
  limit: Pick<ArchiveSize, 'sessions'> | Pick<ArchiveSize, 'bytes'>,
  seed = 'stemma',
): ArchiveSize {
  const most = { sessions: Infinity, bytes: Infinity, ...limit };
  const size = { sessions: 0, bytes: 0 };
  const random = new Random(seed);
  const prose = new Prose(random);
  const save = (path: string, { records }: Log) => {
    const text = records.map((record) => `${JSON.stringify(record)}\n`).join('');
    writeFile(`${path}.jsonl`, text);
    size.bytes += Buffer.byteLength(text);
  };

  let previous: Log | undefined;
  for (; size.sessions < most.sessions && size.bytes < most.bytes; size.sessions += 1) {
    const parent = random.next() < FORK_SHARE ? previous : undefined;
    const envelope = parent?.envelope ?? {
      cwd: `/home/invented/work/${wordAt(100 + random.skewed(1, 40))}`,
      gitBranch: random.next() < 0.7 ? 'main' : `feature/${prose.name()}`,
      version: '2.1.358',
    };
    const id = derivedUuid(`${seed}/${size.sessions}`);
    const log = new Log(id, envelope, FIRST_START + size.sessions * BETWEEN_SESSIONS, random);
    if (parent) log.inherit(parent);
    random.times(1, 20, () => log.turn(prose.paragraph(), true));
    log.records.push({ type: 'ai-title', aiTitle: prose.words(4, 8), sessionId: id });

    const path = join(folder, envelope.cwd.replaceAll('/', '-'), id);
    save(path, log);
    for (const agent of log.agents) save(join(path, 'subagents', `agent-${agent.id}`), agent);
    previous = log;
  }
  return size;
}
