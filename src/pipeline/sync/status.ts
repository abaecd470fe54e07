// Where one's sessions stand, between Claude Code's folder and the team's repository. It only reads.
import { existsSync } from 'node:fs';
import { describeUndecided } from '../../model/review.ts';
import { CODING_AGENTS } from '../../sources/agents.ts';
import { deletionTimeOf } from '../../sources/claude-code/retention.ts';
import { Repository } from '../git/repository.ts';
import { dryRun, type DryRunEntry } from '../ingest/dry-run.ts';
import type { IngestOptions } from '../ingest/ingest.ts';
import { chosenAgents, findSources } from '../ingest/sources.ts';
import { Pending } from '../review/pending.ts';
import type { Run } from '../run.ts';

export interface Status {
  /** Sessions that are not stored, or have gone on since. */
  unstored: (DryRunEntry & { deletedAt: string | null })[];
  /** In words, and empty if there is nothing. */
  unreviewed: string;
  unpushed: string[];
  /** Null outside git, or with no remote. */
  upstream: string | null;
  /** The agents whose own folder is on this machine, but which the config does not name. */
  otherAgents: string[];
}

const SOON_MILLISECONDS = 7 * 24 * 3600_000;

export async function statusOf(run: Run, options: IngestOptions): Promise<Status> {
  const entries = await dryRun(run, options);
  const quiet = { ...run, reporter: { ...run.reporter, warn: () => undefined } };
  const groups = new Map(
    [...findSources(quiet, options.sources).groups.values()].map((one) => [one.name, one]),
  );
  const unstored = entries
    .filter(({ effect }) => effect === 'add' || effect === 'update')
    .map((entry) => {
      const time = deletionTimeOf(groups.get(entry.id)?.files ?? []);
      const isSoon = time < Date.now() + SOON_MILLISECONDS;
      return { ...entry, deletedAt: isSoon ? new Date(time).toISOString() : null };
    });
  const chosen = chosenAgents(run.workspace);
  const pending = await Pending.read(run);
  return {
    unstored,
    unreviewed: describeUndecided(pending.list()),
    unpushed: pending.unpushed.ids,
    upstream: Repository.around(run.workspace.root)?.upstream?.ref ?? null,
    otherAgents: CODING_AGENTS.filter(
      ({ name, folder }) => !chosen.includes(name) && existsSync(folder()),
    ).map(({ name }) => name),
  };
}
