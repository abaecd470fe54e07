// Withdrawal: writes a tombstone in the store, and then deletes everything that was made from it.
import { agentOf } from '../../sources/agents.ts';
import { familyAround, findSession, matchId, type Archive } from '../../archive/archive.ts';
import { messageUuid, threadsOf, unwrap, type StoredRecord } from '../../model/records.ts';
import { splitTarget } from '../../model/routes.ts';
import type { Tombstone } from '../../store/layout.ts';
import { withLock } from '../../store/lock.ts';
import { readSession } from '../../store/read.ts';
import { tombstoneOf } from '../../store/tombstones.ts';
import { addTombstones } from '../../store/write.ts';
import { StemmaError } from '../../util/errors.ts';
import { checkStore } from '../ingest/ingest.ts';
import { readArchive } from '../load/load.ts';
import { withBuildLock, type Run } from '../run.ts';
import { withEverySession } from '../workspace.ts';
import { impactOf, type Impact } from './impact.ts';
import { purge, type BuiltSite } from './purge.ts';

export interface Removal extends Impact {
  id: string;
  /** The uuid, when one message is withdrawn. */
  message: string | undefined;
  /** The sites that were emptied, and have to be built again. */
  sites: BuiltSite[];
}

function findMessage(store: string, id: string, typed: string): StoredRecord {
  const shown = threadsOf(readSession(store, id))
    .flat()
    .filter(
      (record) => unwrap(record).message ?? record.content ?? record.attachment ?? record.withdrawn,
    );
  const records = new Map(shown.map((record) => [messageUuid(record), record]));
  const uuid = typed.replace(/^m-/, '');
  // A record's later blocks have anchors such as `UUID-2`, and are withdrawn with the record.
  const match = matchId(records.has(uuid) ? uuid : uuid.replace(/(?<=^.{36})-\d+$/, ''), records);
  if ('found' in match) return match.found;

  const meant = match.near.map(([near]) => near).join(' or ');
  throw new StemmaError(
    `${match.isAmbiguous ? 'More than one' : 'No'} message of session ${id} starts with "${typed}".`,
    {
      hint: meant
        ? `Did you mean ${meant}?`
        : 'Give the part after #m- in the address of the message.',
    },
  );
}

/** The tombstone for a target (`ID`, `ID#UUID` or a page's address), and what it would remove. */
function planRemoval(store: string, archive: Archive, target: string) {
  const [typedId, typedMessage] = splitTarget(target);
  const session = findSession(archive, typedId);
  const { id, descent } = session;
  const record = typedMessage === undefined ? undefined : findMessage(store, id, typedMessage);
  const tombstone: Tombstone = record
    ? tombstoneOf(agentOf(session.source), record)
    : { session: true, after: descent.inheritedThrough ?? undefined };
  const family = familyAround(archive, session).members.map((member) => member.id);
  const relatives = family.filter(
    (member) => archive.sessions.has(member) || archive.withdrawn.has(member),
  );
  const message = record && messageUuid(record);
  const removal: Removal = { id, message, ...impactOf(store, relatives, id, tombstone), sites: [] };
  return { removal, tombstone };
}

/** Lifts the config's filters: a session kept off the site may be stored, and can be withdrawn. */
export function unfiltered(run: Run): Run {
  const config = withEverySession(run.workspace.config);
  config.artefacts = { ...config.artefacts, memory: true };
  return { ...run, workspace: { ...run.workspace, config } };
}

export function withdrawTarget(run: Run, target: string, dryRun: boolean): Promise<Removal> {
  const { workspace } = run;
  const { store, locks } = workspace;
  const work = async () => {
    const { removal, tombstone } = await readArchive(unfiltered(run), (archive, shown) =>
      planRemoval(shown.workspace.store, archive, target),
    );
    if (dryRun) return removal;
    // Once this is written, any later run completes the withdrawal.
    await withLock(locks, removal.id, () => addTombstones(store, removal.id, [tombstone]));
    await checkStore(run);
    return { ...removal, sites: purge(workspace) };
  };
  return withBuildLock(workspace, work, run.reporter);
}
