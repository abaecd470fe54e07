import { join } from 'node:path';
import { remove } from '../../model/files.ts';
import { storedIds } from '../../store/layout.ts';
import { findWithdrawals, type Withdrawals } from '../../store/withdrawals.ts';
import { inStage, type Run } from '../run.ts';
import type { StoreChange } from './store-group.ts';
import { passagesFolder, settledWithdrawals } from './store-state.ts';

/** Applies the withdrawals to every session, where each can lead to further ones, until none does. */
export async function spreadWithdrawals(
  run: Run,
  onChange: (change: StoreChange) => void,
): Promise<void> {
  const { workspace, workers } = run;
  const { store, cache } = workspace;
  let applied: Withdrawals;
  do {
    applied = findWithdrawals(store);
    await inStage(run, 'Applying withdrawals', storedIds(store), async (id) => {
      onChange(await workers.run('applyWithdrawals', workspace, id, applied));
    });
  } while (applied.stamp !== findWithdrawals(store).stamp);

  remove(passagesFolder(workspace));
  for (const name of ['titles', 'sources']) remove(join(cache, name));
  settledWithdrawals(workspace).save(new Map([[applied.stamp, true]]));
}
