import { stringify } from 'yaml';
import type { Archive, Session } from '../archive/archive.ts';
import type { SessionContext } from '../archive/context.ts';
import {
  catalogueSchema,
  sessionFrontmatter,
  type Catalogue,
  type SessionEntry,
} from '../model/catalogue.ts';
import { MEMORY_SOURCE } from '../model/records.ts';
import { routes, withBase } from '../model/routes.ts';
import { addUsage } from '../model/usage.ts';

/** Memory files, and subagents whose session is missing, have pages but no conversation of their own. */
export function isCatalogued({ lacksMain, source }: Session): boolean {
  return !lacksMain && source !== MEMORY_SOURCE;
}

export function catalogueOf(archive: Archive, base: string): Catalogue {
  const sessions = [...archive.sessions.values()];
  return catalogueSchema.parse({
    version: 1,
    usage: addUsage(sessions.map((session) => session.usage)),
    sessions: sessions
      .filter(isCatalogued)
      .map((session) => fieldsOf(session, withBase(base, routes.session(session.id)))),
  });
}

/** Each schema takes the fields that it names. */
function fieldsOf(session: SessionContext['session'], url?: string): object {
  return {
    ...session,
    branch: session.branches[0] ?? null,
    subagents: session.subagents.length,
    parent: session.descent.parent,
    url,
  };
}

export function sessionEntry(session: SessionContext['session']): SessionEntry {
  return sessionFrontmatter.parse(fieldsOf(session));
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
