import { sum } from '../util/collections.ts';
import type { Session } from './archive.ts';
import { ownArtefacts } from './artefacts/summary.ts';

const MOST_PROMPTS = 2;
const MOST_CALLS = 5;

/** A short session that made nothing, and that nobody singled out. Lists fold these into a count. */
export function isSlight(session: Session): boolean {
  const { work, activity } = session;
  return (
    session.prompts <= MOST_PROMPTS &&
    sum(work.tools, ({ calls }) => calls) <= MOST_CALLS &&
    !session.curated &&
    session.overruns.length + work.commits.length + work.pullRequests.length === 0 &&
    ownArtefacts(session).length === 0 &&
    !work.files.some(({ accesses }) => accesses.some(({ change }) => change)) &&
    !activity.some(({ kind }) => kind === 'answer' || kind === 'todo')
  );
}
