// Adds what only this machine knows of a session's directory. It is added as records, so that it is
// redacted, merged, audited and withdrawn as the rest is.
import { AGENT_NAMES, agentOf } from '../../sources/agents.ts';
import { ruleSubjectOf } from '../../archive/exclusion.ts';
import { CHECKOUT_RECORD, isOnWslDrive, WSL_RECORD } from '../../model/checkout.ts';
import { type SessionRecords, type StoredRecord } from '../../model/records.ts';
import { readCheckout } from '../../sources/checkout.ts';
import type { SessionMeta } from '../../store/layout.ts';
import type { StoredSession } from '../../store/read.ts';
import { distinct } from '../../util/collections.ts';

/** Changes `content` in place, before it is redacted. */
export function addCheckouts(
  content: SessionRecords,
  { source, author }: Omit<SessionMeta, 'format'>,
  stored: StoredSession | undefined,
): void {
  if (!AGENT_NAMES.includes(source) || content.main.length === 0 || stored?.isWithdrawn) return;
  const { directories } = ruleSubjectOf(agentOf(source), '', content);
  // A teammate may have another repository at the same path, and so may the author later on.
  const isSettled =
    stored &&
    (stored.meta.author !== author || stored.main.some(({ type }) => type === CHECKOUT_RECORD));
  const checkouts = isSettled ? [] : distinct(directories.map(readCheckout));
  const records = [...new Map(checkouts.map((one) => [one.root, one])).values()].map(
    (checkout, at): StoredRecord => ({
      type: CHECKOUT_RECORD,
      key: `${CHECKOUT_RECORD}/start/${at + 1}`,
      checkout,
    }),
  );
  if (directories.some(isOnWslDrive))
    records.push({ type: WSL_RECORD, key: `${WSL_RECORD}/start/1` });
  if (records.length > 0) content.main = records.concat(content.main);
}
