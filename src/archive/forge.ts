// A commit's address on the site that hosts its repository.
import { distinct } from '../util/collections.ts';
import type { Summary } from './summary.ts';
import type { Work } from './work.ts';

const KNOWN_HOST = /^(?:github|gitlab|codeberg|gitea|bitbucket)\.[\w.-]+\/[\w./-]+$/;
const PULL_REQUEST =
  /^https:\/\/([\w.-]+\/[\w./-]+?)(?:\/-)?\/(?:pulls?|merge_requests|pull-requests)\/\d+/;

/** From the recorded remote, or else from the session's pull requests if they agree. */
export function commitUrl(
  { checkout, work }: Pick<Summary, 'checkout' | 'work'>,
  commit: Work['commits'][number],
): string | undefined {
  const remote = checkout?.remote ?? '';
  const named = distinct(work.pullRequests.map(({ url }) => PULL_REQUEST.exec(url)?.[1]));
  const [project, other] = KNOWN_HOST.test(remote) ? [remote] : named;
  if (project === undefined || other !== undefined) return undefined;
  // A command that changed folder may have committed to another repository.
  if (
    commit.folder !== undefined &&
    ![project, checkout?.root].some((path) => path?.endsWith(`/${commit.folder ?? ''}`))
  )
    return undefined;
  return `https://${project}/${project.startsWith('bitbucket.') ? 'commits' : 'commit'}/${commit.hash}`;
}
