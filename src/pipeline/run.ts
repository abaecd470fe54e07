import { withLock } from '../store/lock.ts';
import type { Workers } from './workers/workers.ts';
import type { Workspace } from './workspace.ts';

/** How the pipeline reports progress and warnings. Only the command line prints. */
export interface Reporter {
  /** Starts a stage, and gives the function to call as each of its steps ends. */
  stage: (name: string, steps?: number) => () => void;
  warn: (message: string) => void;
}

/** What every stage of one command shares. */
export interface Run {
  workspace: Workspace;
  workers: Workers;
  reporter: Reporter;
  /** The notes that a site is made without. Unless this is set, a faulty note fails the build. */
  omitsNotes?: 'faulty' | 'all' | undefined;
}

/** Works through a stage's steps, several at once when there are enough to be worth it. */
export async function inStage<T, R>(
  { workers, reporter }: Run,
  name: string,
  steps: T[],
  work: (step: T) => Promise<R>,
): Promise<R[]> {
  if (steps.length === 0) return [];
  workers.expect(steps.length);
  const done = reporter.stage(name, steps.length);
  return Promise.all(steps.map((step) => work(step).finally(done)));
}

/** Runs `work` while no other command builds the site, or changes what a build is made from. */
export function withBuildLock<T>(
  { locks }: Workspace,
  work: () => Promise<T>,
  reporter?: Reporter,
): Promise<T> {
  return withLock(locks, '.build', work, () => reporter?.stage('Waiting for a build'));
}
