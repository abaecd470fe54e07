// Everything that is stored and not yet pushed, with what has been decided about it.
import { join } from 'node:path';
import type { ReviewList } from '../../model/review.ts';
import { placesIn, readDecisions } from '../../store/decisions.ts';
import { isStored, sessionFingerprint, sessionState } from '../../store/layout.ts';
import { findWithdrawals } from '../../store/tombstones.ts';
import { compare, distinct, groupBy } from '../../util/collections.ts';
import { Cache } from '../cache.ts';
import { findUnpushed, type Unpushed } from '../git/unpushed.ts';
import { passagesFolder, scannedDigests } from '../ingest/store-state.ts';
import { inStage, type Run } from '../run.ts';
import { prepareScratch } from '../workspace.ts';
import type { SessionReview } from './session.ts';

/** What a decision to keep a session covers. The empty name stands for the session itself. */
export function promptNames(session: SessionReview['session']): string[] {
  const prompts = session?.prompts ?? [];
  return ['', ...prompts.map(({ message, note }) => (note ? `${message} ${note}` : message))];
}

export class Pending {
  readonly sessions = new Map<string, SessionReview>();
  readonly keptValues = new Set<string>();
  private readonly fingerprints = new Map<string, string>();

  private constructor(
    private readonly run: Run,
    readonly unpushed: Unpushed,
  ) {}

  static async read(run: Run): Promise<Pending> {
    const pending = new Pending(run, findUnpushed(run.workspace));
    const { entries } = pending.cache();
    for (const id of pending.unpushed.ids) {
      const [fingerprint, known] = entries.get(id) ?? [];
      if (known && fingerprint === sessionFingerprint(run.workspace.store, id))
        pending.note(id, fingerprint, known);
    }
    await pending.refresh(pending.unpushed.ids.filter((id) => !pending.sessions.has(id)));
    await pending.recallKeptValues();
    return pending;
  }

  /** Reads these sessions again. */
  async refresh(ids: string[]): Promise<void> {
    const { workspace, workers } = this.run;
    const { store } = workspace;
    const [withdrawals, { entries }] = [findWithdrawals(store), scannedDigests(workspace)];
    const due = ids.filter((id) => this.unpushed.ids.includes(id));
    await inStage(this.run, 'Looking for suspects', due, async (id) => {
      if (!isStored(store, id)) return void this.sessions.delete(id);
      const [{ fingerprint, digest }, { base }] = [sessionState(store, id), this.unpushed];
      const isChecked = entries.get(id) === digest;
      this.note(
        id,
        fingerprint,
        await workers.run('reviewSession', workspace, id, base, withdrawals, isChecked),
      );
    });
    if (due.length === 0) return;
    prepareScratch(workspace);
    this.cache().save(
      new Map([...this.sessions].map(([id, one]) => [id, [this.fingerprints.get(id) ?? '', one]])),
    );
  }

  private note(id: string, fingerprint: string, review: SessionReview): void {
    this.sessions.set(id, review);
    this.fingerprints.set(id, fingerprint);
  }

  /** Shared by `sync` and `review`. It holds text, so it is kept where a withdrawal deletes it. */
  private cache(): Cache<[fingerprint: string, review: SessionReview]> {
    const { workspace } = this.run;
    const inputs = [workspace.rules.key, this.unpushed.base, findWithdrawals(workspace.store)];
    return new Cache(join(passagesFolder(workspace), '.review'), inputs);
  }

  /** A value that was kept once is not asked about again, in whichever session it turns up. */
  private async recallKeptValues(): Promise<void> {
    const { workspace, workers } = this.run;
    const { store, review } = workspace;
    const values = distinct(this.all('suspects').map(({ value }) => value));
    const lengths = new Set(values.map(({ length }) => length));
    const kept = [...placesIn(readDecisions(review), 'keep')].filter(
      ([id, places]) => places.some(({ length }) => lengths.has(length)) && isStored(store, id),
    );
    const found = await inStage(this.run, 'Recalling decisions', kept, ([id, places]) =>
      workers.run('valuesAt', store, id, places, values),
    );
    for (const value of found.flat()) this.keptValues.add(value);
  }

  /** The oldest session's items come first, so what a fork inherited is shown where it was written. */
  all<Name extends 'suspects' | 'images' | 'files'>(name: Name): SessionReview[Name][number][] {
    return this.inOrder().flatMap((one): SessionReview[Name][number][] => one[name]);
  }

  private inOrder(): SessionReview[] {
    const keyOf = ([id, { session }]: [string, SessionReview]) =>
      `${session?.startedAt ?? ''}/${String(session?.prompts.length).padStart(6, '0')}/${id}`;
    return [...this.sessions].sort((a, b) => compare(keyOf(a), keyOf(b))).map(([, one]) => one);
  }

  list(): ReviewList {
    const decisions = readDecisions(this.run.workspace.review);
    const keptItems = new Set(
      decisions.flatMap((one) => ('item' in one ? `${one.message}/${one.item}` : [])),
    );
    const keptPrompts = new Set(
      decisions.flatMap((one) =>
        'prompts' in one ? one.prompts.map((name) => `${one.session}/${name}`) : [],
      ),
    );
    const once = <Item extends { message: string }>(
      items: Item[],
      nameOf: (item: Item) => string,
      keyOf = nameOf,
    ) =>
      [...groupBy(items, keyOf).values()].flatMap(([first, ...copies]) => {
        if (!first) return [];
        const isKept = [first, ...copies].some((one) =>
          keptItems.has(`${one.message}/${nameOf(one)}`),
        );
        return { ...first, isKept };
      });

    const shown = new Set<string>();
    const sessions = this.inOrder().flatMap(({ session }) => {
      if (!session) return [];
      const prompts = session.prompts.filter(({ message }) => !shown.has(message));
      for (const { message } of prompts) shown.add(message);
      return {
        ...session,
        prompts,
        isKept: promptNames(session).every((name) => keptPrompts.has(`${session.id}/${name}`)),
      };
    });
    const byScore = this.all('suspects').sort((a, b) => b.score - a.score);
    const suspects = [...groupBy(byScore, ({ value }) => value).values()].flatMap((copies) => {
      if (!copies[0]) return [];
      const { value, session, message, kind, before, after } = copies[0];
      const isKept = this.keptValues.has(value);
      return { value, session, message, kind, before, after, sessions: copies.length, isKept };
    });
    return {
      sessions,
      suspects,
      images: once(this.all('images'), ({ file }) => file),
      files: once(
        this.all('files'),
        ({ call }) => call,
        ({ message, call }) => `${message}/${call}`,
      ),
    };
  }
}
