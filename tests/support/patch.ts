import { contextOf } from '../../src/archive/context.ts';
import { openSession } from '../../src/archive/open.ts';
import { addChanges } from '../../src/emit/pages/changes.ts';
import { archiveOf } from './ingest.ts';

/** What `/sessions/ID.diff` holds. */
export async function patchOf({ run }, id) {
  const archive = await archiveOf(run);
  const output = { pages: [], files: new Map() };
  addChanges(
    openSession(run.workspace.store, contextOf(archive, archive.sessions.get(id))),
    output,
  );
  return output.files.get(`/sessions/${id}.diff`);
}
