import { stringify } from 'yaml';
import type { SessionContext } from '../archive/context.ts';
import { sessionFrontmatter, type SessionEntry } from '../model/catalogue.ts';

export function sessionEntry(session: SessionContext['session']): SessionEntry {
  return sessionFrontmatter.parse({
    ...session,
    branch: session.branches[0] ?? null,
    subagents: session.agents.length,
    parent: session.descent.parent,
  });
}

/** Every string is quoted and on one line, so no YAML reader takes it for a date or for `---`. */
export function frontmatter(fields: object): string {
  const yaml = stringify(fields, {
    defaultKeyType: 'PLAIN',
    defaultStringType: 'QUOTE_DOUBLE',
    doubleQuotedAsJSON: true,
    lineWidth: 0,
  });
  return `---\n${yaml}---`;
}
