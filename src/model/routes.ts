// Every address of the site, from its root. The base path is added when a page is rendered.

/** A thread is a session's main conversation, or one of its subagents. */
interface ThreadId {
  session: string;
  agent?: string | undefined;
}

export interface MessageAddress extends ThreadId {
  page: number;
  anchor: string;
}

/** No id or slug starts with `~`, so a list's further pages can lie beside what it lists. */
function pagesOf(first: string) {
  return (page = 1) => (page === 1 ? first : `${first}~${page}/`);
}

function filtered(route: string) {
  return (filters: Record<string, string>) => `${route}?${new URLSearchParams(filters).toString()}`;
}

export const routes = {
  home: '/',
  catalogue: '/sessions.json',
  feed: '/feed.xml',
  sitemap: '/sitemap.xml',
  guideForModels: '/llms.txt',
  sessions: pagesOf('/sessions/'),
  sessionsWith: filtered('/sessions/'),
  session: (id: string) => `/sessions/${id}/`,
  thread: ({ session, agent }: ThreadId, page = 1) =>
    `/sessions/${session}/${agent ? `agents/${agent}/` : ''}${page === 1 ? '' : `${page}/`}`,
  message: (address: MessageAddress): string =>
    `${routes.thread(address, address.page)}#${address.anchor}`,
  markdown: (id: string) => `/sessions/${id}.md`,
  anchors: (id: string) => `/sessions/${id}/anchors.json`,
  variants: (id: string) => `/sessions/${id}/variants.json`,
  sessionFile: (id: string, name: string) => `/sessions/${id}/files/${name}`,
  /** A session's net diff. `part` is a range between two of its commits. */
  changes: (id: string, part?: string) =>
    pagesOf(`/sessions/${id}/changes/${part ? `${part}/` : ''}`),
  patch: (id: string) => `/sessions/${id}.diff`,
  weeks: pagesOf('/weeks/'),
  week: (name: string, page = 1) => pagesOf(`/weeks/${name}/`)(page),
  directories: '/directories/',
  files: pagesOf('/files/'),
  commits: pagesOf('/commits/'),
  pullRequests: pagesOf('/pull-requests/'),
  usage: '/usage/',
  usageIn: (month: string) => `/usage/${month}/`,
  artefacts: pagesOf('/artefacts/'),
  notes: pagesOf('/notes/'),
  note: (slug: string) => `/notes/${encodeURI(slug)}/`,
  noteTag: (slug: string) => pagesOf(`/notes/~tags/${slug}/`),
  noteFile: (name: string) => `/notes/~files/${name}`,
  lineage: pagesOf('/lineage/'),
  family: (id: string) => `/lineage/${id}/`,
  familyPart: (id: string) => pagesOf(`/lineage/${id}/`),
  familyFile: (id: string, extension: string) => `/lineage/${id}/family.${extension}`,
  search: '/search/',
  searchWith: filtered('/search/'),
  searchIndex: (shard = 0) => (shard === 0 ? '/pagefind/' : `/pagefind/${shard}/`),
  themeFile: (name: string) => `/~theme/${name}`,
  notFound: '/404.html',
};

export function withBase(base: string, route: string): string {
  return base + route.slice(1);
}

/** The file that serves a route, relative to the site's folder. */
export function fileOf(route: string): string {
  return decodeURIComponent(route.slice(1)) + (route.endsWith('/') ? 'index.html' : '');
}

/** A session's entry on its family's page. */
export function memberAnchor(id: string): string {
  return `s-${id}`;
}

export function anchorOf(uuid: string, ordinal = 1): string {
  return ordinal === 1 ? `m-${uuid}` : `m-${uuid}-${ordinal}`;
}

/** Reads `ID`, `ID#UUID` or the address of a session's page. */
export function splitTarget(target: string): [session: string, message: string | undefined] {
  const [session = '', message] = target.replace(/^.*\/sessions\/([^/]+)[^#]*/, '$1').split('#');
  return [session, message];
}

/** A wikilink for a note. `message` is a uuid or an anchor. */
export function citationOf(session: string, message?: string): string {
  return `[[session:${session}${message === undefined ? '' : `#${message.replace(/^m-/, '')}`}]]`;
}

/** A document's path for a wikilink. What would end the wikilink or hide it is percent-encoded. */
export function pathInCitation(path: string): string {
  const unpaired = path.replace(/\[[^[\]]*\]/g, '').replace(/\[[^[\]]*\]/g, '');
  const unsafe = /[[\]]/.test(unpaired) ? /[[\]`\n]|%%|^ | $/g : /[`\n]|%%|^ | $/g;
  return path.replace(unsafe, (marks) => encodeURIComponent(marks));
}
