// Sessions of unusual size or number, written record by record.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from '../../src/util/files.ts';
import { derivedUuid } from '../../src/util/ids.ts';
import type { JsonObject } from '../../src/util/json.ts';
import { Prose, Random } from './prose.ts';

const START = Date.UTC(2026, 0, 5);

class SessionFile {
  bytes = 0;
  readonly prose: Prose;
  private readonly id: string;
  private readonly path: string;
  private records = 0;
  private leaf: string | null = null;
  private lastTurn: JsonObject[] = [];

  constructor(
    folder: string,
    seed: string,
    private readonly start = START,
  ) {
    this.id = derivedUuid(seed);
    this.prose = new Prose(new Random(seed));
    this.path = join(folder, `${this.id}.jsonl`);
    writeFile(this.path, '');
  }

  add(fields: JsonObject): void {
    const uuid = derivedUuid(`${this.id}/${(this.records += 1)}`);
    const timestamp = new Date(this.start + this.records * 5000).toISOString();
    const envelope = { parentUuid: this.leaf, cwd: '/home/invented/work', sessionId: this.id };
    const record = { ...envelope, ...fields, uuid, timestamp };
    this.lastTurn.push(record);
    this.write(record);
    this.leaf = uuid;
  }

  /** Copies only the parent's last turn, so that every file of a chain has the same size. */
  inherit(parent: SessionFile): void {
    for (const record of parent.lastTurn) {
      const stamp = record.type === 'assistant' && { requestSessionId: parent.id };
      this.write({ ...record, ...stamp, sessionId: this.id });
    }
    this.leaf = parent.leaf;
  }

  /** A prompt, a command and a reply. `run` is called with the call's id, and gives its output. */
  turn(run: (call: string) => string): void {
    const id = `toolu_${this.id.slice(0, 8)}${this.records}`;
    this.lastTurn = [];
    const input = { command: `npm test -- ${this.prose.path()}` };
    this.say('user', this.prose.paragraph());
    this.say('assistant', [{ type: 'tool_use', id, name: 'Bash', input }]);
    this.say('user', [{ type: 'tool_result', tool_use_id: id, content: run(id) }]);
    this.say('assistant', [{ type: 'text', text: this.prose.markdown() }]);
  }

  output(length: number): string {
    let text = '';
    while (text.length < length) text += `${this.prose.words(3, 12)}\n`;
    return text;
  }

  private write(record: JsonObject): void {
    const line = `${JSON.stringify(record)}\n`;
    appendFileSync(this.path, line);
    this.bytes += Buffer.byteLength(line);
  }

  private say(role: 'user' | 'assistant', content: string | JsonObject[]): void {
    const reply = { id: `msg_${this.id.slice(0, 8)}${this.records}`, model: 'claude-invented' };
    this.add({ type: role, message: { role, content, ...(role === 'assistant' && reply) } });
  }
}

export function generateLongSession(folder: string, bytes: number, turns: number): void {
  const file = new SessionFile(folder, 'long');
  for (let turn = 1; turn <= turns; turn += 1)
    file.turn(() => file.output((bytes * turn) / turns - file.bytes));
}

const BETWEEN_FORKS = 3_600_000;

/** Each session is a fork of the one before. */
export function generateChain(folder: string, forks: number): void {
  let parent: SessionFile | undefined;
  for (let at = 0; at <= forks; at += 1) {
    const file = new SessionFile(folder, `chain/${at}`, START + at * BETWEEN_FORKS);
    if (parent) file.inherit(parent);
    file.turn(() => file.output(200));
    parent = file;
  }
}

const PROGRESS_TURNS = 8;
const PIECE = 10_000;

/** Each turn has one line of a tenth of the file, of either kind that grows so, and many short ones. */
export function generateProgressFile(folder: string, bytes: number): void {
  const file = new SessionFile(folder, 'progress');
  const piece = file.output(PIECE);
  const pieces = Math.ceil(bytes / 10 / JSON.stringify(piece).length);
  const message = { type: 'user', message: { role: 'user', content: piece } };
  const ofCommand = (times: number) => ({
    type: 'bash_progress',
    output: piece.slice(-200),
    fullOutput: piece.repeat(times),
  });
  const ofAgent = (turn: number) => ({
    type: 'agent_progress',
    agentId: `a${turn}`,
    message: { ...message, uuid: derivedUuid(`progress/agent/${turn}`) },
    normalizedMessages: Array.from({ length: pieces }, () => message),
  });

  for (let turn = 1; turn <= PROGRESS_TURNS; turn += 1) {
    file.turn((parentToolUseID) => {
      const report = (data: JsonObject) => file.add({ type: 'progress', data, parentToolUseID });
      report(turn % 2 === 0 ? ofAgent(turn) : ofCommand(pieces));
      while (file.bytes < (bytes * turn) / PROGRESS_TURNS) report(ofCommand(1));
      return piece;
    });
  }
}
