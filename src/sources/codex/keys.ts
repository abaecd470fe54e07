import { count, type Counts } from '../../util/collections.ts';
import { hash } from '../../util/ids.ts';
import { callIdOf } from '../common/thread.ts';
import { timeIn } from './rollouts.ts';

/**
 * Keys for a thread's records, which a fork's copy and a migrated file share with the original. A
 * record is known by its turn's id. Old versions wrote none, so there it is known by what was said
 * before it.
 */
export class Keys {
  private readonly counts: Counts = new Map();
  private hasTurnIds = false;
  scope: string;

  constructor(thread: string) {
    this.scope = thread;
  }

  next(kind: string): string {
    const name = `${this.scope}/${kind}`;
    count(this.counts, name);
    return `${name}/${this.counts.get(name) ?? 1}`;
  }

  forWords(kind: string, text: string): string {
    if (!this.hasTurnIds) this.scope = hash(this.scope + text);
    return this.next(kind);
  }

  /** Some providers number their calls anew in each reply. */
  callId(given: string): string {
    return callIdOf(this.next(`call/${given}`));
  }

  startTurn(id: string | undefined): void {
    this.hasTurnIds = timeIn(id) !== undefined;
    if (id && this.hasTurnIds) this.scope = id;
  }

  /** A fork's copy opens with the headers of its ancestors, the root's last. */
  startThread(id: string | undefined): void {
    if (id && this.counts.size === 0) this.scope = id;
  }
}
