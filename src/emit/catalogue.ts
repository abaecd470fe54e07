import type { Archive } from '../archive/archive.ts';
import { catalogueSchema, type Catalogue } from '../model/catalogue.ts';
import { MEMORY_SOURCE } from '../model/memory.ts';
import { routes, withBase } from '../model/routes.ts';
import { addUsage } from '../model/usage.ts';
import { sessionEntry } from './frontmatter.ts';

export function catalogueOf(archive: Archive, base: string): Catalogue {
  const sessions = [...archive.sessions.values()];
  return catalogueSchema.parse({
    version: 1,
    usage: addUsage(sessions.map((session) => session.usage)),
    sessions: sessions
      .filter((session) => !session.lacksMain && session.source !== MEMORY_SOURCE)
      .map((session) => ({
        ...sessionEntry(session),
        url: withBase(base, routes.session(session.id)),
      })),
  });
}
