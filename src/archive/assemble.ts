// Puts together what is known of each session alone: lineage, titles, places and token counts.
import { agentOf } from '../sources/agents.ts';
import type { Curated } from '../config/curation.ts';
import { LINK_VALUES, type Config } from '../config/schema.ts';
import { distinctTags } from '../model/tags.ts';
import { addUsage, totalTokens, type Usage } from '../model/usage.ts';
import { labelOf } from '../sources/formats.ts';
import { compare, groupBy, sum } from '../util/collections.ts';
import { formatCompact, plural, shortId } from '../util/format.ts';
import { quotePath } from '../util/paths.ts';
import { asRelative, type Archive, type Session } from './archive.ts';
import { publishedArtefacts } from './artefacts/summary.ts';
import { filingsOf, UNFILED } from './directories.ts';
import { isExcluded } from './exclusion.ts';
import { familiesOf } from './lineage/families.ts';
import type { Descent } from './lineage/resolve.ts';
import type { Relation } from './relate.ts';
import type { SessionFacts, Summary } from './summary.ts';
import type { Work } from './work.ts';

/** A session with its final summary. */
export type Related = Omit<SessionFacts, 'ruleSubject'> & Relation;

/** Whether the config lets a session into the archive. A withdrawn one keeps its address. */
export function isIncluded(
  { ruleSubject, summary }: SessionFacts,
  config: Config,
  curation: Map<string, Curated>,
): boolean {
  const tags = [...ruleSubject.tags, ...(curation.get(ruleSubject.id)?.tags ?? [])];
  return summary.isWithdrawn || !isExcluded({ ...ruleSubject, tags }, config);
}

/** In `ordered`, parents come before their children. */
export function assembleArchive(
  ordered: Related[],
  lineageOf: Archive['lineageOf'],
  config: Config,
  curation: Map<string, Curated>,
): Archive {
  for (const entry of ordered) {
    const { id, givenTitle, tags, isWithdrawn } = entry.summary;
    if (isWithdrawn) curation.delete(id);
    const curated = curation.get(id);
    if (!curated) continue;
    entry.summary = {
      ...entry.summary,
      givenTitle: curated.title ?? givenTitle,
      tags: distinctTags([...tags, ...curated.tags]),
    };
  }

  const sharingTitle = withSharedTitle(ordered);
  const summaries = ordered.map(({ summary }) => summary);
  const filings = filingsOf(summaries, config.directories);
  const sessions = ordered
    .map(({ summary, descent, spending, recordsTokens }): Session => {
      const curated = curation.get(summary.id);
      const title = curated?.title ?? titleOf(summary, sharingTitle.has(summary.id));
      const usage = recordsTokens ? addUsage(spending) : null;
      return {
        ...summary,
        title,
        sourceLabel: labelOf(summary.source),
        assistant: agentOf(summary.source).assistant,
        commands: commandsOf(summary),
        descent,
        spending,
        usage,
        curated,
        artefacts: publishedArtefacts(summary.artefacts, config.artefacts),
        description: curated?.summary ?? summary.opening?.excerpt,
        links: linksOf(summary, config.links),
        ...(filings.get(summary.id) ?? UNFILED),
        overruns: overruns(usage, summary.work, config.budgets),
      };
    })
    .sort((a, b) => compare(b.startedAt ?? '', a.startedAt ?? '') || compare(a.id, b.id));

  const byId = (some: Session[]) => new Map(some.map((session) => [session.id, session]));
  const families = familiesOf(sessions.map(asRelative));
  return {
    sessions: byId(sessions.filter(({ isWithdrawn }) => !isWithdrawn)),
    withdrawn: byId(sessions.filter(({ isWithdrawn }) => isWithdrawn)),
    families,
    lineageOf,
    familyOf: new Map(families.flatMap((family) => family.members.map(({ id }) => [id, family]))),
    children: groupBy(sessions.toReversed(), ({ descent }) => descent.parent?.id),
  };
}

/** The ids of the sessions that have a parent, and the same given title as a relative. */
function withSharedTitle(parentsFirst: { summary: Summary; descent: Descent }[]): Set<string> {
  const roots = new Map<string, string>();
  for (const { summary, descent } of parentsFirst) {
    const above = descent.parent?.id ?? summary.id;
    roots.set(summary.id, roots.get(above) ?? above);
  }
  const groups = groupBy(parentsFirst, ({ summary }) =>
    [roots.get(summary.id), summary.givenTitle].join('/'),
  );
  const shared = [...groups.values()].filter((group) => group.length > 1).flat();
  return new Set(shared.flatMap(({ summary, descent }) => (descent.parent ? summary.id : [])));
}

/** A fork inherits its parent's title, so its first own prompt tells the two apart. */
function titleOf(
  { givenTitle, promptTitle, lacksMain, isWithdrawn, id }: Summary,
  isShared: boolean,
): string {
  if (isWithdrawn) return 'A withdrawn session';
  if (lacksMain) return `Subagents of session ${shortId(id)}`;
  if (givenTitle && promptTitle && isShared) return `${givenTitle}: ${promptTitle}`;
  return givenTitle ?? promptTitle ?? `Session ${shortId(id)}`;
}

/** The config's link templates, filled in, less any that need a value which the session lacks. */
function linksOf(summary: Summary, templates: Config['links']): Config['links'] {
  const values = { ...summary, branch: summary.branches[0] ?? null };
  return templates.flatMap(({ label, url }) => {
    const needed = LINK_VALUES.filter((name) => url.includes(`{${name}}`));
    if (needed.some((name) => values[name] === null)) return [];
    const fill = (address: string, name: (typeof needed)[number]) =>
      address.replaceAll(`{${name}}`, encodeURIComponent(values[name] ?? ''));
    return { label, url: needed.reduce(fill, url) };
  });
}

function commandsOf({ id, directory, source, lacksMain }: Summary): Session['commands'] {
  if (lacksMain) return {};
  const agent = agentOf(source);
  const own = agent.resumeCommands(id);
  // Not `&&`: the directory may be gone, and an id resumes from anywhere.
  const enter = directory === null ? '' : `cd ${quotePath(directory.replace(/^[A-Z]:$/, '$&/'))}; `;
  return {
    ...(own && { resume: enter + own.resume, fork: own.fork && enter + own.fork }),
    ...(agent.restore && { restore: `stemma restore ${id}` }),
  };
}

/** Each budget that a session went over, in words. */
function overruns(usage: Usage | null, work: Work, budgets: Config['budgets']): string[] {
  const tokens = usage ? totalTokens(usage) : 0;
  const calls = sum(work.tools, (tool) => tool.calls);
  return [
    tokens > (budgets.tokens ?? Infinity) && `${formatCompact(tokens)} tokens`,
    calls > (budgets.toolCalls ?? Infinity) && plural(calls, 'tool call'),
  ].filter((overrun) => overrun !== false);
}
