import { asNumber, asObject, type JsonObject } from '../../util/json.ts';
import type { ThreadBuilder } from '../common/thread.ts';
import type { Keys } from './keys.ts';

/** Counts each request once. A copied one is left to the session that made it. */
export class Tokens {
  total: number | undefined;
  private hasRecords = false;

  constructor(
    private readonly thread: ThreadBuilder,
    private readonly keys: Keys,
  ) {}

  /** A running count, which is often repeated. Later versions also write a record, just before it. */
  counted({ info }: JsonObject): void {
    const { total_token_usage, last_token_usage } = asObject(info);
    const total = asNumber(asObject(total_token_usage).total_tokens);
    if (total === undefined || total === this.total) return;
    this.total = total;
    if (!this.hasRecords) this.add(asObject(last_token_usage));
  }

  recorded({ usage }: JsonObject): void {
    this.hasRecords = this.thread.copiedFrom === undefined;
    this.add(asObject(usage));
  }

  private add(usage: JsonObject): void {
    if (this.thread.copiedFrom !== undefined) return;
    const tokens = (kind: string) => asNumber(usage[`${kind}_tokens`]) ?? 0;
    const [cacheRead, cacheWrite] = [tokens('cached_input'), tokens('cache_write_input')];
    const input = tokens('input') - cacheRead - cacheWrite;
    this.thread.usage(this.keys.next('request'), {
      input,
      output: tokens('output'),
      cacheRead,
      cacheWrite,
    });
  }
}
