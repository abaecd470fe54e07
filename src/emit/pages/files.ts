// The pages that lead from a file to the calls that read or changed it.
import type { Archive, Session } from '../../archive/archive.ts';
import { byPathAlone, filedPath } from '../../archive/directories.ts';
import type { FileAccess } from '../../archive/work.ts';
import { fileHistory } from '../../model/path-routes.ts';
import { routes } from '../../model/routes.ts';
import { distinctWords, type Row } from '../../search/rows.ts';
import { append, compare, distinct, groupBy, sum } from '../../util/collections.ts';
import { formatDate, plural } from '../../util/format.ts';
import { listOutputs } from './lists.ts';
import type { Output, PageBase } from './types.ts';

interface Visit {
  session: Pick<Session, 'id' | 'title' | 'author'> & { asked: string | undefined };
  accesses: FileAccess[];
  /** The times of the first and the last access. */
  from: string | undefined;
  until: string | undefined;
}

export interface FileHistory {
  path: string;
  /** Newest first. */
  visits: Visit[];
}

interface Alias {
  path: string;
  filedAs: string;
}

/** Many files share a page, since hosts limit a site's file count. A link shows only its file. */
export interface FileHistoriesPage extends PageBase {
  kind: 'file-histories';
  files: FileHistory[];
  /** A checkout's own path for a file keeps its address, and leads to the file's history. */
  aliases: Alias[];
}

function historiesOf(sessions: Session[]): FileHistory[] {
  const visits = new Map<string, Visit[]>();
  for (const whole of sessions) {
    const { id, title, startedAt, author, description, work } = whole;
    const session = { id, title, author, asked: description };
    for (const [path, same] of groupBy(work.files, ({ path }) => filedPath(whole, path))) {
      const accesses = same.flatMap((file) => file.accesses);
      const times = distinct(accesses.map(({ time }) => time ?? startedAt)).sort(compare);
      append(visits, path, { session, accesses, from: times[0], until: times.at(-1) });
    }
  }
  const latestFirst = (a?: Visit, b?: Visit) => compare(b?.until ?? '', a?.until ?? '');
  return Array.from(visits, ([path, own]) => ({ path, visits: own.sort(latestFirst) })).sort(
    (a, b) => latestFirst(a.visits[0], b.visits[0]),
  );
}

function aliasesOf(sessions: Session[]): Alias[] {
  const aliases = sessions.flatMap((session) => {
    const alone = byPathAlone(session);
    return session.work.files
      .map(({ path }) => ({ path: filedPath(alone, path), filedAs: filedPath(session, path) }))
      .filter(({ path, filedAs }) => path !== filedAs);
  });
  return [...new Map(aliases.map((alias) => [alias.path, alias])).values()];
}

function changesIn({ visits }: FileHistory): number {
  return sum(visits, ({ accesses }) => accesses.filter(({ change }) => change).length);
}

function fileRow(history: FileHistory, aliases: Alias[] = []): Row {
  const { path, visits } = history;
  const changes = changesIn(history);
  const facts = [
    formatDate(visits[0]?.until),
    plural(visits.length, 'session'),
    changes > 0 ? plural(changes, 'change') : 'only read',
  ];
  const words = distinctWords(aliases.map((alias) => alias.path).join(' ')) || undefined;
  return { href: fileHistory(path).route, title: path, facts, words };
}

export function fileOutputs(archive: Archive): Output[] {
  const sessions = [...archive.sessions.values()];
  const histories = historiesOf(sessions);

  const changedFirst = histories.toSorted(
    (a, b) => Math.sign(changesIn(b)) - Math.sign(changesIn(a)),
  );
  const aliases = aliasesOf(sessions);
  const aliasesByFile = groupBy(aliases, ({ filedAs }) => filedAs);
  const filed = new Set(histories.map(({ path }) => path));
  const byPage = <T extends { path: string }>(some: T[]) =>
    groupBy(
      some.toSorted((a, b) => compare(a.path, b.path)),
      ({ path }) => fileHistory(path).page,
    );
  const [files, others] = [
    byPage(histories),
    byPage(aliases.filter(({ path }) => !filed.has(path))),
  ];
  const pages = distinct([...files.keys(), ...others.keys()]).map((route): FileHistoriesPage => ({
    kind: 'file-histories',
    route,
    title: 'File history',
    files: files.get(route) ?? [],
    aliases: others.get(route) ?? [],
  }));
  return [
    ...listOutputs(
      changedFirst.map((one) => fileRow(one, aliasesByFile.get(one.path))),
      {
        section: routes.files(),
        facets: [],
        title: 'Files',
        noun: 'file',
        routeOf: routes.files,
        introduction:
          'Every file that a session read or edited with a file tool. What a shell command did to a file is not recorded.',
        emptyState: 'No session has read or edited a file yet.',
        wordsLabel: 'Path, or part of one',
        holdsPaths: true,
      },
    ),
    ...pages.map((page) => ({ pages: [page] })),
  ];
}
