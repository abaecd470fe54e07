// One query's way through its candidates, a screenful at a time.
import { hitsIn, inOrder, type Hit, type Order } from '../hits.ts';
import type { Query } from '../match.ts';
import { readCandidate, type Candidate, type Candidates } from './client.ts';

const RECORDS_AT_ONCE = 8;
const HITS_PER_STEP = 10;

/** Words can share a record without sharing a message, so a step may have to read on. */
const MOST_RECORDS_PER_STEP = 96;

export class SearchRun {
  private unread: Candidate[];
  /** How many of the unread may hold the very phrase, while none has been found. */
  private promising: number;

  constructor(
    { records, promising }: Candidates,
    private readonly query: Query,
    private readonly order: Order,
  ) {
    this.unread = records;
    this.promising = promising;
  }

  get isDone(): boolean {
    return this.unread.length === 0;
  }

  /** Reads a screenful. As it goes, it gives all of this step's hits so far, in their order. */
  async *step(): AsyncGenerator<Hit[]> {
    let hits: Hit[] = [];
    for (let read = 0; read < MOST_RECORDS_PER_STEP; read += RECORDS_AT_ONCE) {
      if (this.isDone || (hits.length >= HITS_PER_STEP && this.promising <= 0)) return;
      const batch = this.unread.slice(0, RECORDS_AT_ONCE);
      const entries = await Promise.all(batch.map((record) => readCandidate(record, this.query)));
      this.unread = entries.some(Boolean) ? this.unread.slice(RECORDS_AT_ONCE) : [];
      const found = entries.flatMap((entry) => (entry ? hitsIn(entry, this.query) : []));
      this.promising = found.some((hit) => hit.isPhrase) ? 0 : this.promising - batch.length;
      hits = inOrder([...hits, ...found], this.order);
      if (found.length > 0) yield hits;
    }
  }
}
