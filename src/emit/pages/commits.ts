// The lists that lead from a commit or a pull request to the session behind it.
import type { Archive, Session } from '../../archive/archive.ts';
import { changesRoutes } from '../../archive/changes/parts.ts';
import { commitUrl } from '../../archive/forge.ts';
import { routes } from '../../model/routes.ts';
import type { Row } from '../../search/rows.ts';
import { compare } from '../../util/collections.ts';
import { formatDate, shortHash } from '../../util/format.ts';
import { listOutputs } from './lists.ts';
import type { Output } from './types.ts';

const RELATED = [
  { title: 'Commits', route: routes.commits() },
  { title: 'Pull requests', route: routes.pullRequests() },
];

function linksOf(
  session: Session,
  changes: string | undefined,
  url: string | undefined,
): Row['links'] {
  const forge =
    url !== undefined && /^https?:/.test(url) && URL.canParse(url) ? new URL(url) : undefined;
  return [
    ...(changes ? [{ text: 'Changes', href: changes }] : []),
    { text: 'Session', href: routes.session(session.id) },
    ...(forge ? [{ text: forge.hostname, href: forge.href }] : []),
  ];
}

function newestFirst(rows: (Row & { time: string | null })[]): Row[] {
  return rows.sort((a, b) => compare(b.time ?? '', a.time ?? ''));
}

function commitRows(session: Session) {
  if (session.work.commits.length === 0) return [];
  const changesRoute = changesRoutes(session);
  return session.work.commits.toReversed().map((commit) => {
    const { hash, subject, address, time = session.startedAt } = commit;
    return {
      href: routes.message(address),
      title: `${shortHash(hash)} ${subject}`.trimEnd(),
      abbreviation: hash.slice(0, 7),
      excerpt: `In “${session.title}”`,
      facts: [formatDate(time), session.author],
      links: linksOf(session, changesRoute(hash), commitUrl(session, commit)),
      time,
    };
  });
}

function pullRequestRows(session: Session) {
  return session.work.pullRequests.map(
    ({ number, title, url, address, time = session.startedAt }) => ({
      href: address ? routes.message(address) : routes.session(session.id),
      title: `#${number} ${title ?? ''}`.trimEnd(),
      excerpt: `${address ? 'Opened in' : 'Linked to'} “${session.title}”`,
      facts: [formatDate(time), session.author],
      links: linksOf(session, changesRoutes(session)(), url),
      time,
    }),
  );
}

export function commitOutputs(archive: Archive): Output[] {
  const sessions = [...archive.sessions.values()];
  const shared = { section: routes.commits(), related: RELATED, facets: [] };
  return [
    ...listOutputs(newestFirst(sessions.flatMap(commitRows)), {
      ...shared,
      title: 'Commits',
      noun: 'commit',
      routeOf: routes.commits,
      introduction:
        'The commits that sessions made, where git printed their hash. A rebase or a squash changes the hash, but seldom the subject.',
      emptyState: 'No session has made a commit yet.',
      wordsLabel: 'Hash or subject',
    }),
    ...listOutputs(newestFirst(sessions.flatMap(pullRequestRows)), {
      ...shared,
      title: 'Pull requests',
      noun: 'pull request',
      routeOf: routes.pullRequests,
      introduction: 'The pull requests that sessions opened, or were linked to.',
      emptyState: 'No session has opened a pull request yet.',
      wordsLabel: 'Number or title',
    }),
  ];
}
