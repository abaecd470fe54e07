import type { Archive } from '../archive/archive.ts';
import type { Run } from '../pipeline/run.ts';
import { requireRoot, type RootFlags } from './options.ts';
import { TerminalReporter } from './terminal.ts';

export type TerminalRun = Run & { reporter: TerminalReporter };

/** Opens the archive folder for one command, and clears up after it. */
export async function withRun<T>(
  { root }: RootFlags,
  work: (run: TerminalRun) => Promise<T>,
  reporter = new TerminalReporter(),
): Promise<T> {
  const { openWorkspace } = await import('../pipeline/workspace.ts');
  const { Workers } = await import('../pipeline/workers/workers.ts');
  const run = {
    workspace: await openWorkspace(root, reporter.warn),
    workers: new Workers(),
    reporter,
  };
  try {
    return await work(run);
  } finally {
    reporter.clear();
    await run.workers.close();
  }
}

/** For commands that need the archive folder to exist. They show progress only on a terminal. */
export function withExistingRoot<T>(
  flags: RootFlags,
  work: (run: TerminalRun) => Promise<T>,
): Promise<T> {
  requireRoot(flags.root);
  return withRun(flags, work, new TerminalReporter(true));
}

/** For commands that answer from the store, with no site built. */
export function withArchive<T>(
  flags: RootFlags,
  work: (archive: Archive, run: TerminalRun) => T | Promise<T>,
): Promise<T> {
  return withExistingRoot(flags, async (run) => {
    const { readArchive } = await import('../pipeline/load/load.ts');
    return readArchive(run, (archive, { workspace }) => {
      run.reporter.clear();
      return work(archive, { ...run, workspace });
    });
  });
}
