import { versionsOf } from '../../src/archive/artefacts/versions.ts';
import { contextOf } from '../../src/archive/context.ts';
import { openSession } from '../../src/archive/open.ts';
import { archiveOf, openRoot } from './ingest.ts';

export function write(session, path, content) {
  return session.tool('Write', { file_path: path, content }, 'Written.');
}

export function edit(session, path, before, after, structured) {
  const input = { file_path: path, old_string: before, new_string: after };
  return session.tool('Edit', input, 'Edited.', { structured });
}

/** Every artefact in a root's store, with its session's id and its versions. */
export async function artefactsIn(root) {
  const { run, store } = await openRoot(root);
  const archive = await archiveOf(run);
  return [...archive.sessions.values()].flatMap((session) => {
    const open = openSession(store, contextOf(archive, session));
    return session.artefacts.map((artefact) => ({
      ...artefact,
      session: session.id,
      versions: versionsOf(open, artefact),
    }));
  });
}
