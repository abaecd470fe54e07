// Changes to a stored session that need no source.
import { agentOf } from '../../agents/agents.ts';
import { isExcluded, ruleSubjectOf } from '../../archive/exclusion.ts';
import { withLabels } from '../../model/labels.ts';
import { CLAUDE_CODE, keyOf, type SessionContent, type StoredRecord } from '../../model/records.ts';
import { omit } from '../../redact/omit.ts';
import { Redactor } from '../../redact/redactor.ts';
import { emptySession } from '../../sources/source.ts';
import { sessionFingerprint } from '../../store/layout.ts';
import { withLock } from '../../store/lock.ts';
import { readOutputs, readSession } from '../../store/read.ts';
import { sharedTombstones, type Withdrawals } from '../../store/tombstones.ts';
import { saveMeta, saveSession } from '../../store/write.ts';
import type { Workspace } from '../workspace.ts';
import { tagsIn, type StoreChange } from './group.ts';

function amend(
  workspace: Workspace,
  id: string,
  withdrawals: Withdrawals,
  changesTo: (stored: SessionContent) => Partial<SessionContent>,
): Promise<StoreChange> {
  const { store, locks, config } = workspace;
  return withLock(locks, id, async () => {
    const redactor = new Redactor(config.redact);
    const { meta, ...records } = readSession(store, id);
    const empty = emptySession(id, meta.source);
    const changes = { ...empty, ...changesTo({ ...empty, ...records }) };
    omit(agentOf(meta.source), changes, config.redact);
    const content = await redactor.session(changes);
    const author = await redactor.text(meta.author);
    const isRenamed = author !== meta.author && saveMeta(store, id, { ...meta, author });
    const outcome = saveSession(store, id, meta, content, sharedTombstones(store, withdrawals));
    return {
      outcomes: [[id, isRenamed ? 'updated' : outcome, sessionFingerprint(store, id)]],
      redactions: redactor.counts,
    };
  });
}

/** Applies today's rules to a stored session, whose source may be gone. */
export function rescanSession(
  workspace: Workspace,
  id: string,
  withdrawals: Withdrawals,
): Promise<StoreChange> {
  return amend(workspace, id, withdrawals, (stored) => ({
    ...stored,
    outputs: readOutputs(workspace.store, id),
  }));
}

/** Saves the session with no new records, which only takes out what has been withdrawn. */
export function applyWithdrawals(
  workspace: Workspace,
  id: string,
  withdrawals: Withdrawals,
): Promise<StoreChange> {
  return amend(workspace, id, withdrawals, () => ({}));
}

/** Stores the titles whose `leafUuid` is a record of this session, and ignores the others. */
export function adoptTitles(
  workspace: Workspace,
  id: string,
  withdrawals: Withdrawals,
  titles: StoredRecord[],
): Promise<StoreChange> {
  return amend(workspace, id, withdrawals, ({ main }) => {
    const keys = new Set(main.map(keyOf));
    const own = titles.filter((title) => keys.has(title.leafUuid ?? '') && !keys.has(keyOf(title)));
    return { main: [...new Map(own.map((title) => [keyOf(title), title])).values()] };
  });
}

/** Stores the labels that name this session. An excluded one takes only tags. */
export function adoptLabels(
  workspace: Workspace,
  id: string,
  withdrawals: Withdrawals,
  labels: StoredRecord[],
): Promise<StoreChange> {
  return amend(workspace, id, withdrawals, (stored) => {
    const tagged = { ...stored, main: withLabels(id, stored.main, tagsIn(labels)) };
    const isLeftOut = isExcluded(ruleSubjectOf(agentOf(CLAUDE_CODE), id, tagged), workspace.config);
    const main = isLeftOut ? tagged.main : withLabels(id, stored.main, labels);
    return main === stored.main ? {} : { main };
  });
}
