import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { projectsFolders } from '../../agents/claude-code/folder.ts';
import { CLAUDE_CODE } from '../../model/records.ts';
import { AGENT_NAMES, codingAgent } from '../../sources/agents.ts';
import { defaultGroups, findGroups, SOURCE_HINT } from '../../sources/find.ts';
import type { SourceGroup } from '../../sources/source.ts';
import { StemmaError } from '../../util/errors.ts';
import { withHome } from '../../util/files.ts';
import { authorName } from '../rules.ts';
import type { Run } from '../run.ts';
import type { Workspace } from '../workspace.ts';

export interface FoundSources {
  /** Keyed by a name that ignores the folder, since one session's files can be in two folders. */
  groups: Map<string, SourceGroup>;
  /** The names of the groups in each source that the user named. */
  named: Map<string, string[]>;
}

export function nothingReadable(source: string): StemmaError {
  return new StemmaError(`The source ${source} holds no conversation that Stemma can read.`, {
    hint: SOURCE_HINT,
  });
}

/** The agents that the config names, one's own before the team's. */
export function chosenAgents({ config, local }: Workspace): string[] {
  const names = [local.agents, config.agents].find(({ length }) => length > 0) ?? [CLAUDE_CODE];
  const unknown = names.find((name) => !AGENT_NAMES.includes(name));
  if (unknown === undefined) return names;
  throw new StemmaError(`"agents" in the config names "${unknown}", which Stemma does not know.`, {
    hint: `Choose from ${AGENT_NAMES.join(', ')}.`,
  });
}

export function findSources({ workspace, reporter }: Run, given: string[]): FoundSources {
  const { root, config, local } = workspace;
  const configured = local.sources.length > 0 ? local.sources : config.sources;
  // An unset shell variable would otherwise publish whatever lies below the current folder.
  if (given.includes('')) throw new StemmaError('--source is empty.', { hint: SOURCE_HINT });
  const chosen =
    given.length > 0
      ? given.map((path) => resolve(withHome(path)))
      : configured.map((path) => resolve(root, withHome(path)));
  const found: FoundSources = { groups: new Map(), named: new Map() };

  const agents = chosenAgents(workspace);
  const groupsIn = (source: string) =>
    findGroups(source, reporter.warn, config.artefacts.memory, agents);
  const add = (group: SourceGroup) => {
    const name = `${group.format}/${group.name}`;
    const earlier = found.groups.get(name);
    const files = new Set([...(earlier?.files ?? []), ...group.files]);
    // A session may be in two sources, such as a database and an export, and change in either.
    const version = earlier?.version ? `${earlier.version}/${group.version ?? ''}` : group.version;
    found.groups.set(name, { ...group, version, files: [...files].sort() });
    return name;
  };

  for (const source of chosen) {
    const names = groupsIn(source).map(add);
    if (names.length === 0) throw nothingReadable(source);
    found.named.set(source, names);
  }
  for (const name of chosen.length > 0 ? [] : agents) {
    const agent = codingAgent(name);
    const claudes = () => projectsFolders().filter((path) => existsSync(path));
    (agent ? defaultGroups(agent) : claudes().flatMap(groupsIn)).forEach(add);
  }
  return found;
}

/** Whom new sessions are credited to. It is published, so it is redacted like the rest. */
export async function authorOf(
  { root, config, local, rules }: Workspace,
  given: string | undefined,
): Promise<string> {
  const { Redactor } = await import('../../redact/redactor.ts');
  return new Redactor(rules.team).text(authorName(root, given ?? local.author ?? config.author));
}
