// Hits as `search --json` and the MCP server give them.
import { citationOf, pathInCitation } from '../../model/routes.ts';
import type { Hit } from '../../search/hits.ts';
import type { RankedHit } from '../../search/run.ts';
import { linker } from '../address.ts';
import type { Workspace } from '../workspace.ts';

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
          : `[[artefact:${session}/${pathInCitation(path)}]]`,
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
