// One query's way through its candidates, a screenful at a time.
import { hitsIn, inOrder, type Hit, type Order } from '../../../emit/search/hits.ts';
import type { Query } from '../../../emit/search/match.ts';
import { readCandidate, type Candidate } from './index-client.ts';

const RECORDS_AT_ONCE = 8;

/** Words can share a record without sharing a message, so a step may have to read on. */
const MOST_RECORDS_PER_STEP = 64;

export class SearchRun {
  constructor(
    private unread: Candidate[],
    private readonly query: Query,
    private readonly order: Order,
  ) {}

  get isDone(): boolean {
    return this.unread.length === 0;
  }

  /** Gives hits as they are found, until there are about `wanted`. */
  async *step(wanted: number): AsyncGenerator<Hit[]> {
    let found = 0;
    for (let read = 0; read < MOST_RECORDS_PER_STEP; read += RECORDS_AT_ONCE) {
      if (this.isDone || found >= wanted) return;
      const batch = this.unread.slice(0, RECORDS_AT_ONCE);
      const entries = await Promise.all(batch.map((record) => readCandidate(record, this.query)));
      this.unread = entries.some(Boolean) ? this.unread.slice(RECORDS_AT_ONCE) : [];
      const hits = entries.flatMap((entry) => (entry ? hitsIn(entry, this.query) : []));
      found += hits.length;
      yield inOrder(hits, this.order);
    }
  }
}
