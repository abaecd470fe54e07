import type { Agent } from '../agents/agent.ts';
import type { Config, SessionRules } from '../config/schema.ts';
import { threadsOf, type SessionRecords } from '../model/records.ts';
import { hideHomeFolders } from '../redact/home.ts';
import { tagsOf } from '../transcript/title.ts';
import { distinct } from '../util/collections.ts';
import { isAtOrBelow, normalisePath } from '../util/paths.ts';
import { parsePeriod } from '../util/periods.ts';

/** What the rules look at. */
export interface RuleSubject {
  id: string;
  /** Where it was launched, and the repository if that was a worktree. */
  directories: string[];
  tags: string[];
  startedAt: string | null;
}

export function ruleSubjectOf(agent: Agent, id: string, session: SessionRecords): RuleSubject {
  const records = threadsOf(session).flat();
  const spoken = records.filter((record) => record.message && !record.isMeta);
  // A fork opens with its parent's records, and may have been launched elsewhere.
  const own = spoken.slice(spoken.findLastIndex(agent.isCopied) + 1);
  const launches = [spoken, own].map((some) => some.find(({ cwd }) => cwd)?.cwd);
  return {
    id,
    directories: distinct([
      ...launches,
      ...records.map(({ worktreeSession }) => worktreeSession?.originalCwd),
    ]),
    tags: tagsOf(session.main),
    startedAt: [...own, ...spoken].find(({ timestamp }) => timestamp)?.timestamp ?? null,
  };
}

/** Case is ignored throughout: a rule that nearly matches was meant to. */
function matches(
  { id, directories, tags, startedAt }: RuleSubject,
  rules: SessionRules,
): boolean[] {
  const folded = (path: string) => normalisePath(hideHomeFolders(path)).toLowerCase();
  const start = Date.parse(startedAt ?? '');
  const { since, until } = rules;
  return [
    rules.ids.length > 0
      ? rules.ids.some((prefix) => id.toLowerCase().startsWith(prefix.toLowerCase()))
      : [],
    rules.directories.length > 0
      ? rules.directories.some((above) =>
          directories.some((path) => isAtOrBelow(folded(above), folded(path))),
        )
      : [],
    rules.tags.length > 0
      ? rules.tags.some((tag) => tags.some((own) => own.toLowerCase() === tag.toLowerCase()))
      : [],
    (since ?? until)
      ? start >= (parsePeriod(since ?? '')?.start ?? -Infinity) &&
        start < (parsePeriod(until ?? '')?.end ?? Infinity)
      : [],
  ].flat();
}

/** A session has to meet every kind of `include` rule that is given, and no `exclude` rule. */
export function isExcluded(candidate: RuleSubject, { include, exclude }: Config): boolean {
  return matches(candidate, include).includes(false) || matches(candidate, exclude).includes(true);
}
