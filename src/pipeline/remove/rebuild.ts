// After a withdrawal there is no last site to fall back on, so a faulty note must not cost the rest.
import { filesOfNotes } from '../../archive/notes/names.ts';
import { explain } from '../../util/errors.ts';
import { build } from '../build/build.ts';
import { NoteFaults } from '../notes/publish.ts';
import type { Run } from '../run.ts';
import type { BuiltSite } from './purge.ts';

export type Rebuilt =
  | { isBuilt: true; omitsNotes: Run['omitsNotes'] }
  /** The site stays empty. */
  | { isBuilt: false; fault: Error };

/** Builds an emptied site again: whole if it can, else without the faulty notes, else without any. */
export async function rebuildSite(run: Run, site: BuiltSite): Promise<Rebuilt> {
  const attempt = async (omitsNotes: Run['omitsNotes']): Promise<Rebuilt> => {
    try {
      await build({ ...run, omitsNotes }, { ...site, ingest: false, sources: [] });
      return { isBuilt: true, omitsNotes };
    } catch (error) {
      // Even after a bug, the reader has to learn that the site is empty.
      const fault = explain(error) ?? (error instanceof Error ? error : new Error(String(error)));
      return { isBuilt: false, fault };
    }
  };
  let result = await attempt(undefined);
  if (!result.isBuilt && result.fault instanceof NoteFaults) result = await attempt('faulty');
  const { config, notes } = run.workspace;
  const mayHaveNotes = config.notes !== undefined || filesOfNotes(notes).length > 0;
  if (result.isBuilt || !mayHaveNotes) return result;

  // An `.mdx` note is code, and may fail only as it runs.
  const bare = await attempt('all');
  if (bare.isBuilt) run.reporter.warn(result.fault.message);
  return bare;
}
