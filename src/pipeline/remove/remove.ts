// Withdrawal: mark it in the store, then do away with everything that was made from it.
import { familyAround, type Archive } from '../../archive/archive.ts';
import { findSession, matchId } from '../../archive/find.ts';
import { StemmaError } from '../../model/errors.ts';
import { messageUuid, threadsOf, unwrap, type StoredRecord } from '../../model/records.ts';
import { distinctiveTexts } from '../../store/copies.ts';
import type { Mark } from '../../store/layout.ts';
import { withLock } from '../../store/lock.ts';
import { readMarks, readSession } from '../../store/read.ts';
import { markOf, withdraw } from '../../store/withdraw.ts';
import { share } from '../../store/withdrawals.ts';
import { addMarks } from '../../store/write.ts';
import { checkStore } from '../ingest/ingest.ts';
import { readArchive } from '../load/load.ts';
import type { Run } from '../run.ts';
import { withEverySession } from '../workspace.ts';
import { purge, type BuiltSite } from './purge.ts';

export interface Removal {
  id: string;
  /** The uuid, when one message is withdrawn. */
  message: string | undefined;
  /** How many records go from each session. */
  records: Map<string, number>;
  /** Messages that stay, though they repeat what goes, as `ID#UUID`. */
  quoting: string[];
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
  // A further block of a record has `-2` after the uuid, and goes with the record.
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

/** Withdraws from copies in memory, again and again until no fork of a fork gives a new mark. */
function foresee(
  store: string,
  relatives: string[],
  id: string,
  mark: Mark,
): Pick<Removal, 'records' | 'quoting'> {
  const marks = new Map(
    relatives.map((relative) => [
      relative,
      [...readMarks(store, relative), ...(relative === id ? [mark] : [])],
    ]),
  );
  const shared = share([...marks.values()].flat(), new Map());
  const [records, words] = [new Map<string, number>(), new Set<string>()];
  let quoting: string[] = [];
  for (let isSettled = false; !isSettled;) {
    [isSettled, quoting] = [true, []];
    for (const [relative, own] of marks) {
      const session = readSession(store, relative);
      const gone = withdraw(session, own, shared);
      if (gone.records.length > 0) records.set(relative, gone.records.length);
      for (const text of mark.session ? [] : distinctiveTexts(gone.records)) words.add(text);
      quoting.push(
        ...quotersIn(threadsOf(session).flat(), words).map((uuid) => `${relative}#${uuid}`),
      );
      for (const found of gone.marks) own.push(found);
      share(gone.marks, shared);
      isSettled &&= gone.marks.length === 0;
    }
  }
  return { records, quoting };
}

function quotersIn(records: StoredRecord[], words: Set<string>): string[] {
  if (words.size === 0) return [];
  return records.flatMap((record) => {
    const text = JSON.stringify(record)
      .replace(/\\[nrt]/g, ' ')
      .replace(/\\(.)/g, '$1')
      .replace(/\s+/g, ' ');
    return [...words].some((some) => text.includes(some)) ? messageUuid(record) : [];
  });
}

function plan(store: string, archive: Archive, target: string): { removal: Removal; mark: Mark } {
  const [typedId = '', typedMessage] = target
    .replace(/^.*\/sessions\/([^/]+)[^#]*/, '$1')
    .split('#');
  const session = findSession(archive, typedId);
  const { id, descent } = session;
  const record = typedMessage === undefined ? undefined : findMessage(store, id, typedMessage);
  const mark: Mark = record
    ? markOf(record)
    : { session: true, after: descent.inheritedThrough ?? undefined };
  const family = familyAround(archive, session).members.map((member) => member.id);
  const relatives = family.filter(
    (member) => archive.sessions.has(member) || archive.withdrawn.has(member),
  );
  const message = record && messageUuid(record);
  return { mark, removal: { id, message, ...foresee(store, relatives, id, mark), sites: [] } };
}

/** What the config keeps off the site may be stored all the same, and can be withdrawn. */
function unfiltered(run: Run): Run {
  const config = withEverySession(run.workspace.config);
  config.artefacts = { ...config.artefacts, memory: true };
  return { ...run, workspace: { ...run.workspace, config } };
}

export function withdrawTarget(run: Run, target: string, dryRun: boolean): Promise<Removal> {
  const { workspace } = run;
  const { store, locks } = workspace;
  const work = async () => {
    const { removal, mark } = plan(store, await readArchive(unfiltered(run)), target);
    if (dryRun) return removal;
    // Once this is written, any later run completes the withdrawal.
    await withLock(locks, removal.id, () => addMarks(store, removal.id, [mark]));
    await checkStore(run);
    return { ...removal, sites: purge(workspace) };
  };
  return withLock(locks, '.build', work, () => run.reporter.stage('Waiting for a build'));
}
