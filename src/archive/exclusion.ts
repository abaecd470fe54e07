import type { Agent } from '../agents/agent.ts';
import type { Config, SessionRules } from '../config/schema.ts';
import { threadsOf, type SessionRecords, type StoredRecord } from '../model/records.ts';
import { tagKey } from '../model/tags.ts';
import { hideHomeFolders } from '../redact/home.ts';
import { tagsOf } from '../transcript/title.ts';
import { distinct, groupBy } from '../util/collections.ts';
import { isAtOrBelow, normalisePath } from '../util/paths.ts';
import { parsePeriod } from '../util/periods.ts';

/** What the `include` and `exclude` rules look at in a session. */
export interface RuleSubject {
  id: string;
  /** The launch directories, and the repository if the session ran in a worktree. */
  directories: string[];
  tags: string[];
  startedAt: string | null;
}

export function ruleSubjectOf(agent: Agent, id: string, session: SessionRecords): RuleSubject {
  const records = threadsOf(session).flat();
  const isMessage = (record: StoredRecord) => record.message && !record.isMeta;
  const messages = records.filter(isMessage);
  // A fork opens with its parent's records, and may have been launched elsewhere.
  const own = messages.slice(messages.findLastIndex(agent.isCopied) + 1);
  // One stored folder can hold two unrelated sessions whose files had the same name.
  const chained = session.main.filter(({ uuid }) => uuid);
  const unrelated = [...groupBy(chained, ({ sessionId }) => sessionId).values()]
    .filter(([first]) => !first?.parentUuid)
    .map((some) => some.filter(isMessage));
  const launches = [messages, own, ...unrelated].map((some) => some.find(({ cwd }) => cwd)?.cwd);
  return {
    id,
    directories: distinct([
      ...launches,
      ...records.map(({ worktreeSession }) => worktreeSession?.originalCwd),
    ]),
    tags: tagsOf(session.main),
    startedAt: [...own, ...messages].find(({ timestamp }) => timestamp)?.timestamp ?? null,
  };
}

/** A result for each kind of rule that is given. Case is ignored, so that a rule cannot miss by it. */
function matches(
  { id, directories, tags, startedAt }: RuleSubject,
  rules: SessionRules,
): boolean[] {
  const folded = (path: string) => normalisePath(hideHomeFolders(path)).toLowerCase();
  const anyOf = (given: string[], test: (rule: string) => boolean) =>
    given.length > 0 ? [given.some(test)] : [];
  const start = Date.parse(startedAt ?? '');
  const { since, until } = rules;
  const isInPeriod =
    start >= (parsePeriod(since ?? '')?.start ?? -Infinity) &&
    start < (parsePeriod(until ?? '')?.end ?? Infinity);
  return [
    ...anyOf(rules.ids, (prefix) => id.toLowerCase().startsWith(prefix.toLowerCase())),
    ...anyOf(rules.directories, (above) =>
      directories.some((path) => isAtOrBelow(folded(above), folded(path))),
    ),
    ...anyOf(rules.tags, (tag) => tags.some((own) => tagKey(own) === tagKey(tag))),
    ...((since ?? until) ? [isInPeriod] : []),
  ];
}

/** A session has to meet every kind of `include` rule that is given, and no `exclude` rule. */
export function isExcluded(
  candidate: RuleSubject,
  { include, exclude }: Pick<Config, 'include' | 'exclude'>,
): boolean {
  return matches(candidate, include).includes(false) || matches(candidate, exclude).includes(true);
}
