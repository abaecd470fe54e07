// Simulates people forking, resuming, rewinding and compacting, and keeps the truth.
import type { StoredRecord } from '../../../src/model/records.ts';

/** The ways in which Claude Code has copied a session into a new file. */
export type Copying =
  'old-resume' | 'plain' | 'stamped' | 'background' | 'moved' | 'branch' | 'sdk';

export interface Simulated {
  id: string;
  records: StoredRecord[];
  /** What the model would be sent next, which is what a fork copies. */
  context: StoredRecord[];
  parent?: Simulated;
  /** The last reply it copied was its parent's own, so the parent left a trace in it. */
  parentLeftTrace?: boolean;
  isBackground?: boolean;
  own: Set<string | undefined>;
}

/** Numbers in [0, 1), the same for the same seed. */
export function seeded(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1) >>> 0;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export function randomUuid(random: () => number): string {
  return '00000000-0000-0000-0000-000000000000'.replace(/0/g, () =>
    Math.floor(random() * 16).toString(16),
  );
}

export class History {
  readonly sessions: Simulated[] = [];
  #clock = Date.UTC(2026, 2, 1);

  /** Print mode and the SDK write a queue line for every prompt; a terminal seldom does. */
  constructor(
    readonly random = seeded(0),
    readonly queues = false,
  ) {}

  start(prompt = 'Begin'): Simulated {
    const session = this.#open();
    this.talk(session, prompt);
    return session;
  }

  talk(session: Simulated, prompt = 'Go on'): void {
    if (this.queues) {
      const line = { type: 'queue-operation', operation: 'enqueue', timestamp: this.#now() };
      if (session.own.size === 0) session.records.unshift(line);
      else session.records.push(line);
    }
    const reply = (id: string, block: { type: string }) =>
      this.#write(session, { type: 'assistant', message: { id, model: 'm', content: [block] } });
    this.#write(session, { type: 'user', message: { content: prompt } });
    const call = randomUuid(this.random);
    reply(call, { type: 'text' });
    reply(call, { type: 'tool_use' });
    this.#write(session, { type: 'user', message: { content: [{ type: 'tool_result' }] } });
    reply(randomUuid(this.random), { type: 'text' });
  }

  rewind(session: Simulated): void {
    session.context = this.#earlier(session.context);
    this.talk(session, 'Try that again');
  }

  compact(session: Simulated): void {
    const preserved = session.context.filter(({ type }) => type === 'assistant').slice(-1);
    session.context = [];
    this.#write(session, { type: 'system', subtype: 'compact_boundary' });
    this.#write(session, { type: 'user', isCompactSummary: true, message: { content: 'So far' } });
    session.context.push(...preserved);
  }

  /** The copy has no message of its own yet. */
  copy(parent: Simulated, how: Copying, fromEarlier = false): Simulated {
    const child = this.#open();
    const source = fromEarlier ? this.#earlier(parent.context) : parent.context;
    const lastReply = source.findLast(({ type }) => type === 'assistant');
    child.parent = parent;
    child.parentLeftTrace = parent.own.has(lastReply?.uuid);
    child.isBackground = how === 'background';
    child.context = source.map((record) => this.#copied(record, how, parent.id, child.id));
    child.records = [...child.context];
    if (how === 'moved') {
      parent.records.push({ type: 'continued-in', continuedInSessionId: child.id });
    }
    return child;
  }

  fork(parent: Simulated, how: Copying, fromEarlier = false): Simulated {
    const child = this.copy(parent, how, fromEarlier);
    this.talk(child);
    return child;
  }

  #copied(record: StoredRecord, how: Copying, from: string, sessionId: string): StoredRecord {
    const copy = { ...record, sessionId };
    const isReply = record.type === 'assistant';
    const forkedFrom = { sessionId: from, messageUuid: record.uuid };
    switch (how) {
      case 'old-resume':
        return isReply ? { ...copy, timestamp: this.#now() } : record;
      case 'stamped':
        return isReply ? { requestSessionId: from, ...copy } : copy;
      case 'background':
        return { ...copy, sessionKind: 'bg' };
      case 'branch':
        return { ...copy, forkedFrom };
      case 'sdk':
        return { ...copy, forkedFrom, uuid: randomUuid(this.random) };
      default:
        return copy;
    }
  }

  /** The context up to a random prompt other than the first. */
  #earlier(context: StoredRecord[]): StoredRecord[] {
    const cuts = context.flatMap(({ message, isCompactSummary }, at) =>
      at > 0 && typeof message?.content === 'string' && !isCompactSummary ? [at] : [],
    );
    return context.slice(0, cuts[Math.floor(this.random() * cuts.length)]);
  }

  #open(): Simulated {
    const session = {
      id: randomUuid(this.random),
      records: [],
      context: [],
      own: new Set<string>(),
    };
    this.sessions.push(session);
    return session;
  }

  #write(session: Simulated, fields: StoredRecord): void {
    const record = {
      ...fields,
      uuid: randomUuid(this.random),
      parentUuid: session.context.at(-1)?.uuid,
      sessionId: session.id,
      timestamp: this.#now(),
      ...(session.isBackground && { sessionKind: 'bg' }),
    };
    session.own.add(record.uuid);
    session.records.push(record);
    session.context.push(record);
  }

  #now(): string {
    return new Date((this.#clock += 1000)).toISOString();
  }
}
