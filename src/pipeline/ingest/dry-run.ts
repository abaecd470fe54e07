// What an ingestion would do, found without writing anything.
import { agentOf } from '../../sources/agents.ts';
import { summarise } from '../../archive/summary.ts';
import { keyOf, threadsOf, type StoredRecord } from '../../model/records.ts';
import { recallSecrets } from '../../redact/known-secrets.ts';
import { Redactor } from '../../redact/redactor.ts';
import type { SourceGroup } from '../../sources/source.ts';
import { FORMAT_VERSION, isStored } from '../../store/layout.ts';
import { readContent } from '../../store/read.ts';
import { findWithdrawals, sharedTombstones } from '../../store/tombstones.ts';
import { withdraw } from '../../store/withdraw.ts';
import { inStage, type Run } from '../run.ts';
import type { Workspace } from '../workspace.ts';
import { conversationsIn, GroupReport } from './group.ts';
import type { IngestOptions } from './ingest.ts';
import { withReviewedValues } from './own-rules.ts';
import { authorOf, findSources, nothingReadable } from './sources.ts';
import { findStrayTags } from './stray-labels.ts';

export interface DryRunEntry {
  id: string;
  effect: 'add' | 'update' | 'keep' | 'exclude' | 'withdrawn';
  directory: string | null;
  title: string | null;
}

export async function dryRunGroup(
  workspace: Workspace,
  group: SourceGroup,
  author: string,
  strayTags: StoredRecord[],
): Promise<{ sessions: DryRunEntry[]; warnings: string[] }> {
  const { store, rules } = workspace;
  const redactor = new Redactor(rules.own);
  const report = new GroupReport();
  const sessions: DryRunEntry[] = [];
  for await (const session of conversationsIn(workspace, group, author, report, strayTags)) {
    const { id, isLeftOut } = session;
    const agent = agentOf(session.format);
    const stored = isStored(store, id) ? readContent(store, id) : undefined;
    const known = new Set(stored && threadsOf(stored).flat().map(keyOf));
    const hasNews = threadsOf(session)
      .flat()
      .some((record) => !known.has(keyOf(record)));
    if (stored && !stored.isWithdrawn && !isLeftOut && !hasNews) {
      sessions.push({ id, effect: 'keep', directory: null, title: null });
      continue;
    }
    await redactor.session(session, stored && recallSecrets(stored, session));
    withdraw(agent, session, [], sharedTombstones(store, findWithdrawals(store)));
    const meta = { format: FORMAT_VERSION, source: session.format, author };
    const { directory, givenTitle, promptTitle } = summarise({
      ...session,
      meta,
      isWithdrawn: false,
    });
    const effect = isLeftOut ? 'exclude' : stored ? 'update' : 'add';
    sessions.push(
      stored?.isWithdrawn
        ? { id, effect: 'withdrawn', directory: null, title: null }
        : { id, effect, directory, title: givenTitle ?? promptTitle },
    );
  }
  return { sessions, warnings: await redactor.texts(report.warnings) };
}

export async function dryRun(run: Run, { sources, author }: IngestOptions): Promise<DryRunEntry[]> {
  const { workspace, workers, reporter } = run;
  const { groups: byName, named } = findSources(run, sources);
  const groups = [...byName.values()];
  const name = await authorOf(workspace, author);
  const reviewed = await withReviewedValues(run, groups, name);
  const { tags } = await findStrayTags(run, groups);
  const found = await inStage(run, 'Reading sessions', groups, (group) =>
    workers.run('dryRunGroup', reviewed, group, name, tags),
  );
  for (const warning of found.flatMap(({ warnings }) => warnings)) reporter.warn(warning);
  // A source that an ingestion would refuse is refused here too.
  const readable = new Set([...byName.keys()].filter((_, at) => found[at]?.sessions.length));
  for (const [source, names] of named)
    if (!names.some((name) => readable.has(name))) throw nothingReadable(source);
  return found.flatMap(({ sessions }) => sessions);
}
