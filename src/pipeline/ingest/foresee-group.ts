// What an ingestion would do, found without writing anything.
import { isExcluded, ruleSubjectOf } from '../../archive/exclusion.ts';
import { summarise } from '../../archive/summary.ts';
import { keyOf, threadsOf } from '../../model/records.ts';
import { Redactor } from '../../redact/redactor.ts';
import type { SourceGroup } from '../../sources/source.ts';
import { FORMAT_VERSION, isStored } from '../../store/layout.ts';
import { readSession } from '../../store/read.ts';
import { withdraw } from '../../store/withdraw.ts';
import { findWithdrawals, sharedMarks } from '../../store/withdrawals.ts';
import type { Workspace } from '../workspace.ts';
import { conversationsIn, newReport } from './read-group.ts';

export interface Foreseen {
  id: string;
  fate: 'add' | 'update' | 'keep' | 'exclude' | 'withdrawn';
  directory: string | null;
  title: string | null;
}

export async function foreseeGroup(
  workspace: Workspace,
  group: SourceGroup,
  author: string,
): Promise<{ sessions: Foreseen[]; warnings: string[] }> {
  const { store, config } = workspace;
  const redactor = new Redactor(config.redact);
  const report = newReport();
  const sessions: Foreseen[] = [];
  for await (const session of conversationsIn(workspace, group, author, report)) {
    const { id } = session;
    const isLeftOut = isExcluded(ruleSubjectOf(id, session), config);
    const stored = isStored(store, id) ? readSession(store, id) : undefined;
    const known = new Set(stored && threadsOf(stored).flat().map(keyOf));
    const hasNews = threadsOf(session)
      .flat()
      .some((record) => !known.has(keyOf(record)));
    await redactor.session(session);
    withdraw(session, [], sharedMarks(store, findWithdrawals(store)));
    const meta = { format: FORMAT_VERSION, source: session.format, author };
    const { directory, givenTitle, promptTitle } = summarise({
      ...session,
      meta,
      isWithdrawn: false,
    });
    const fate = isLeftOut ? 'exclude' : !stored ? 'add' : hasNews ? 'update' : 'keep';
    sessions.push(
      stored?.isWithdrawn
        ? { id, fate: 'withdrawn', directory: null, title: null }
        : { id, fate, directory, title: givenTitle ?? promptTitle },
    );
  }
  return { sessions, warnings: await redactor.texts(report.warnings) };
}
