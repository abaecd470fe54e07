import { inStage, type Run } from '../run.ts';
import { authorOf } from './author.ts';
import type { Foreseen } from './foresee-group.ts';
import type { IngestOptions } from './ingest.ts';
import { findSources } from './sources.ts';

export async function foresee(run: Run, { sources, author }: IngestOptions): Promise<Foreseen[]> {
  const { workspace, workers, reporter } = run;
  const groups = [...findSources(run, sources).groups.values()];
  const name = await authorOf(workspace, author);
  const found = await inStage(run, 'Reading sessions', groups, (group) =>
    workers.run('foreseeGroup', workspace, group, name),
  );
  for (const warning of found.flatMap(({ warnings }) => warnings)) reporter.warn(warning);
  return found.flatMap(({ sessions }) => sessions);
}
