// Answers that the command line and the MCP server's tools share.
import { familyAround, findSession, type Archive } from '../../archive/archive.ts';
import { citationOf } from '../../archive/notes/citation.ts';
import { Selection, type Filters } from '../../archive/selection.ts';
import { catalogueOf } from '../../emit/catalogue.ts';
import { toDot, toMermaid, toTextTree } from '../../emit/lineage/formats.ts';
import type { Catalogue } from '../../model/catalogue.ts';
import { routes, withBase } from '../../model/routes.ts';
import type { Hit } from '../../search/hits.ts';
import type { RankedHit } from '../../search/run.ts';
import { addressOf } from '../build/prepare.ts';
import type { Workspace } from '../workspace.ts';

/** Makes a function from a route to its address, which is absolute if the config names the site. */
export function linker(workspace: Workspace): (route: string) => string {
  const { origin = '', base } = addressOf(workspace, {});
  return (route) => origin + withBase(base, route);
}

export function filteredCatalogue(
  workspace: Workspace,
  archive: Archive,
  filters: Filters,
  limit?: number,
): Catalogue {
  const chosen = new Selection(filters).sessionsOf(archive).slice(0, limit);
  const sessions = new Map(chosen.map((one) => [one.id, one]));
  return catalogueOf({ ...archive, sessions }, addressOf(workspace, {}).base);
}

function listedHit({ subject, label, time, excerpt, href }: Hit, link: (route: string) => string) {
  const message = href.split('#m-')[1];
  const { session, path } = subject;
  return {
    session: session ?? null,
    message: message ?? null,
    title: subject.title,
    author: subject.author,
    directory: subject.directory,
    label,
    time: time ?? null,
    excerpt: excerpt.map(({ text }) => text).join(''),
    citation:
      session === undefined
        ? null
        : path === undefined
          ? citationOf(session, message)
          : `[[artefact:${session}/${path}]]`,
    url: link(href),
  };
}

export function listedHits(workspace: Workspace, hits: Hit[]) {
  const link = linker(workspace);
  return hits.map((hit) => listedHit(hit, link));
}

export function listedBest(workspace: Workspace, best: RankedHit[]) {
  const link = linker(workspace);
  return best.map((hit) => {
    const listed = listedHit(hit, link);
    const kind = hit.kind ?? hit.subject.kind ?? (listed.message ? 'message' : 'session');
    return { kind, ...listed, missing: hit.missing };
  });
}

export type FamilyFormat = 'text' | 'mermaid' | 'dot' | 'json';

export function describeFamily(
  workspace: Workspace,
  archive: Archive,
  typed: string,
  format: FamilyFormat,
): string {
  const session = findSession(archive, typed);
  const family = familyAround(archive, session);
  const address = linker(workspace);
  const link = (id: string) => address(routes.session(id));
  const writers = {
    text: () => toTextTree(family, session.id),
    mermaid: () => toMermaid(family.members, { link, current: session.id }),
    dot: () => toDot(family.members, { link }),
    json: () => JSON.stringify({ root: family.root, sessions: family.members }, null, 2),
  };
  return writers[format]().trimEnd();
}
