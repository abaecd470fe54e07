// Carries out a review's decisions.
import { join } from 'node:path';
import { agentOf } from '../../sources/agents.ts';
import { addressedSessions, type Archive } from '../../archive/archive.ts';
import { messageUuid, threadsOf } from '../../model/records.ts';
import type { ReviewAction } from '../../model/review.ts';
import { addDecisions } from '../../store/decisions.ts';
import { sessionFiles, storedIds, type Tombstone } from '../../store/layout.ts';
import { withLock } from '../../store/lock.ts';
import { readSession } from '../../store/read.ts';
import { findWithdrawals, tombstoneOf } from '../../store/tombstones.ts';
import { addTombstones } from '../../store/write.ts';
import { StemmaError } from '../../util/errors.ts';
import { filesBelow, readText, remove } from '../../util/files.ts';
import { Repository, STORE_PATH } from '../git/repository.ts';
import { pushedFiles } from '../git/unpushed.ts';
import { readArchive } from '../load/load.ts';
import { purge } from '../remove/purge.ts';
import { unfiltered } from '../remove/remove.ts';
import { withReviewed } from '../rules.ts';
import { withBuildLock, type Run } from '../run.ts';
import { promptNames, type Pending } from './pending.ts';

export class Decider {
  /** A built site held what has been taken out since, and was emptied. */
  hasEmptiedSite = false;

  private constructor(
    private readonly run: Run,
    private readonly archive: Archive,
    private readonly pending: Pending,
  ) {}

  static open(run: Run, pending: Pending): Promise<Decider> {
    return readArchive(unfiltered(run), (archive) => new Decider(run, archive, pending));
  }

  async carryOut(step: ReviewAction): Promise<void> {
    const { pending, run } = this;
    const { review } = run.workspace;
    if ('session' in step && !pending.sessions.has(step.session)) throw gone();
    if (step.action === 'keep-session') {
      const prompts = promptNames(pending.sessions.get(step.session)?.session);
      addDecisions(review, [{ decision: 'keep-prompts', session: step.session, prompts }]);
    } else if (step.action === 'keep-item') {
      const { action: decision, ...kept } = step;
      addDecisions(review, [{ decision, ...kept }]);
    } else if (step.action === 'keep') {
      this.notePlaces('keep', step.value);
      pending.keptValues.add(step.value);
    } else {
      await withBuildLock(run.workspace, async () => {
        const changed = await this.takeOut(step);
        this.hasEmptiedSite = purge(run.workspace).length > 0;
        await pending.refresh(changed);
      });
    }
  }

  /** Returns the sessions that may have changed. */
  private takeOut(step: ReviewAction): Promise<string[]> {
    if ('value' in step) return this.redact(step.value);
    return 'message' in step ? this.withdraw(step.session, step.message) : this.drop(step.session);
  }

  private notePlaces(decision: 'keep' | 'redact', value: string): void {
    const copies = this.pending.all('suspects').filter((one) => one.value === value);
    if (copies.length === 0) throw gone();
    addDecisions(
      this.run.workspace.review,
      copies.map(({ session, place }) => ({ decision, session, place })),
    );
  }

  private async redact(value: string): Promise<string[]> {
    const { workspace, workers } = this.run;
    const { store, rules } = workspace;
    this.notePlaces('redact', value);
    // The value may be escaped in the files, but its longest run of letters and digits is not.
    const plain = value.split(/[^\p{L}\p{N}]/u).reduce((a, b) => (b.length > a.length ? b : a));
    const ids = storedIds(store).filter((id) =>
      filesBelow(join(store, id), (name) => name !== 'images').some((file) =>
        readText(join(store, id, file)).includes(plain),
      ),
    );
    const [team, own] = [withReviewed(rules.team, [value]), withReviewed(rules.own, [value])];
    const strict = { ...workspace, rules: { ...rules, team, own } };
    const withdrawals = findWithdrawals(store);
    await Promise.all(
      ids.map((id) => workers.run('rescanSession', strict, id, withdrawals, 'keep')),
    );
    return ids;
  }

  private withdraw(id: string, message: string): Promise<string[]> {
    const session = readSession(this.run.workspace.store, id);
    const record = threadsOf(session)
      .flat()
      .find((one) => messageUuid(one) === message);
    if (!record) throw gone();
    return this.applyTombstone(id, tombstoneOf(agentOf(session.meta.source), record));
  }

  /** Reaches copies too, which are in the session's family or were stored after the review began. */
  private async applyTombstone(id: string, tombstone: Tombstone): Promise<string[]> {
    const { workspace, workers } = this.run;
    const { store, locks } = workspace;
    await withLock(locks, id, () => addTombstones(store, id, [tombstone]));
    const members = this.archive.familyOf.get(id)?.members.map((member) => member.id) ?? [id];
    const known = addressedSessions(this.archive);
    const family = storedIds(store).filter((one) => members.includes(one) || !known.has(one));
    let applied;
    do {
      applied = findWithdrawals(store);
      for (const member of family)
        await workers.run('applyWithdrawals', workspace, member, applied);
    } while (applied.digest !== findWithdrawals(store).digest);
    return family;
  }

  /** Withdraws a session, to reach its forks' copies. If it was never pushed, its folder then goes too. */
  private async drop(id: string): Promise<string[]> {
    const { root, store, locks, review } = this.run.workspace;
    addDecisions(review, [{ decision: 'drop', session: id }]);
    const after = addressedSessions(this.archive).get(id)?.descent.inheritedThrough ?? undefined;
    const family = await this.applyTombstone(id, { session: true, after });
    if (pushedFiles(root, this.pending.unpushed.base, id).size > 0) return family;
    await withLock(locks, id, () => remove(sessionFiles(store, id).folder));
    const unstage = ['rm', '-r', '--cached', '--force', '--quiet', '--ignore-unmatch'];
    Repository.around(root)?.run([...unstage, '--', `${STORE_PATH}/${id}`]);
    return family;
  }
}

function gone(): StemmaError {
  return new StemmaError('That is no longer in the review.', { hint: 'Reload the page.' });
}
