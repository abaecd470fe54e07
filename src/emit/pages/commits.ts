// The lists that lead from a commit or a pull request to the session behind it.
import type { Archive, Session } from '../../archive/archive.ts';
import { routes } from '../../model/routes.ts';
import type { Row } from '../../search/rows.ts';
import { compare } from '../../util/collections.ts';
import { formatDate } from '../../util/format.ts';
import { listOutputs } from './lists.ts';
import type { Output } from './types.ts';

const RELATED = [
  { title: 'Commits', route: routes.commits() },
  { title: 'Pull requests', route: routes.pullRequests() },
];

function commitRows(sessions: Session[]): Row[] {
  return sessions
    .flatMap((session) =>
      session.work.commits
        .toReversed()
        .map((commit) => ({ ...commit, session, time: commit.time ?? session.startedAt })),
    )
    .sort((a, b) => compare(b.time ?? '', a.time ?? ''))
    .map(({ hash, subject, address, time, session }) => ({
      href: routes.message(address),
      title: `${hash.slice(0, 8)} ${subject}`.trimEnd(),
      abbreviation: hash.slice(0, 7),
      excerpt: `In “${session.title}”`,
      facts: [formatDate(time), session.author],
    }));
}

export function commitOutputs(archive: Archive): Output[] {
  const sessions = [...archive.sessions.values()];
  const shared = { section: routes.commits(), related: RELATED, facets: [] };
  return [
    ...listOutputs(commitRows(sessions), {
      ...shared,
      title: 'Commits',
      noun: 'commit',
      routeOf: routes.commits,
      introduction:
        'The commits that sessions made, where git printed their hash. A rebase or a squash changes the hash, but seldom the subject.',
      emptyState: 'No session has made a commit yet.',
      wordsLabel: 'Hash or subject',
    }),
  ];
}
