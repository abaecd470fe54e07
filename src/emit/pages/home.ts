import type { Archive } from '../../archive/archive.ts';
import { routes } from '../../model/routes.ts';
import { paged, rowOf, type SessionRow } from './rows.ts';
import type { Output, PageBase, Paging } from './types.ts';

export interface HomePage extends PageBase {
  kind: 'home';
  sessions: number;
  recent: SessionRow[];
}

export interface SessionsPage extends PageBase, Paging {
  kind: 'sessions';
  rows: SessionRow[];
}

const RECENT_SESSIONS = 10;

export function homeOutputs(archive: Archive): Output[] {
  const sessions = [...archive.sessions.values()];
  const home: HomePage = {
    kind: 'home',
    route: routes.home,
    title: 'Home',
    sessions: sessions.filter((session) => !session.lacksMain).length,
    recent: sessions.slice(0, RECENT_SESSIONS).map(rowOf),
  };
  const lists = paged(sessions, routes.sessions).map(({ values, ...paging }): SessionsPage => {
    return { kind: 'sessions', title: 'Sessions', ...paging, rows: values.map(rowOf) };
  });
  return [home, ...lists].map((page) => ({ pages: [page] }));
}
