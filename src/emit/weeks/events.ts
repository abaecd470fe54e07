// All that sessions did, as dated lines. Any period's report is made from those that fall in it.
import type { Moment } from '../../archive/activity.ts';
import type { Session } from '../../archive/archive.ts';
import { isPlanFile } from '../../archive/artefacts/changes.ts';
import { ownArtefacts } from '../../archive/artefacts/summary.ts';
import { routes, type MessageAddress } from '../../model/routes.ts';
import { compare, groupBy } from '../../util/collections.ts';
import { dayOf } from '../../util/days.ts';
import { shortHash } from '../../util/format.ts';
import { shorten } from '../../util/text.ts';
import { weekOf } from '../../util/weeks.ts';

export interface WorkEvent {
  kind: Moment['kind'] | 'commit' | 'pull' | 'document' | 'change';
  session: Session;
  time: string;
  /** Undefined where no message records it, as for a pull request that was only linked. */
  address: MessageAddress | undefined;
  text: string;
  /** What tells it from others of its kind, if its text does not. */
  key?: string | undefined;
  /** A document's own page. */
  page?: string | undefined;
}

type Undated = Omit<WorkEvent, 'session' | 'time'> & { time?: string | null | undefined };

function documentEvents(session: Session): Undated[] {
  const files = new Map(session.work.files.map(({ path, accesses }) => [path, accesses]));
  return ownArtefacts(session).flatMap(({ file, title, route, time }) => {
    const edits = files.get(file)?.filter(({ change }) => change) ?? [];
    // A plan may have no file, and is then known by the call that proposed it.
    const proposal = session.activity.find((one) => one.kind === 'plan' && one.time === time);
    const text = isPlanFile(file) && !/\bplan\b/i.test(title) ? `Plan: ${title}` : title;
    return (edits.length > 0 ? edits : [{ time, address: proposal?.address }]).map(
      (edit): Undated => ({ ...edit, kind: 'document', text, key: file, page: route }),
    );
  });
}

function sessionEvents(session: Session): WorkEvent[] {
  const { commits, pullRequests, files } = session.work;
  const events: Undated[] = [
    ...session.activity,
    ...commits.map(({ hash, subject, time, address }): Undated => {
      const text = shorten(`${shortHash(hash)} ${subject}`, 100);
      return { kind: 'commit', time, address, text, key: hash.slice(0, 7) };
    }),
    ...pullRequests.map(({ number, title = '', url, time, address }): Undated => {
      const text = shorten(`#${number} ${title}`, 100);
      return { kind: 'pull', time: time ?? session.endedAt, address, text, key: url };
    }),
    ...documentEvents(session),
    ...files.flatMap(({ path, accesses }) =>
      accesses.flatMap(({ change, time, address }): Undated | [] =>
        change ? { kind: 'change', time, address, text: path } : [],
      ),
    ),
  ];
  return events.flatMap(({ kind, time, address, text, key, page }) =>
    time && !Number.isNaN(Date.parse(time))
      ? { kind, session, time, address, text, key, page }
      : [],
  );
}

/** Oldest first. */
export function eventsOf(sessions: Iterable<Session>): WorkEvent[] {
  return [...sessions].flatMap(sessionEvents).sort((a, b) => compare(a.time, b.time));
}

/** The weeks with work, the latest first. */
export function byWeek(events: WorkEvent[]): [week: string, events: WorkEvent[]][] {
  const days = groupBy(events, ({ time }) => dayOf(time));
  const weeks = [...groupBy(days, ([day]) => weekOf(day))].reverse();
  return weeks.map(([week, own]) => [week, own.flatMap(([, ofDay]) => ofDay)]);
}

/** The events of one kind, each once. */
export function distinctEvents(events: WorkEvent[], kind: WorkEvent['kind']): WorkEvent[] {
  const wanted = events.filter((event) => event.kind === kind);
  return [...groupBy(wanted, ({ key, text }) => key ?? text).values()].flatMap((same) =>
    same.slice(0, 1),
  );
}

export function routeOf({ address, page, session }: WorkEvent): string {
  return address ? routes.message(address) : (page ?? routes.session(session.id));
}
