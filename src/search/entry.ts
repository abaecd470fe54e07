// What the index holds, as the build writes it and the search page reads it. Runs in browsers too.
import { tagKey } from '../model/tags.ts';
import { normalisePath } from '../util/paths.ts';

/** The unit of a hit: a message, a title, or a section of a document. */
export interface Passage {
  /** The passage's route, with its anchor. */
  href: string;
  /** Who spoke, or what it is: "Claude", "Bash", "Title". */
  label: string;
  /** It is no message, and opens with the id or hash of what it stands for. */
  kind?: 'session' | 'commit';
  time?: string | undefined;
  text: string;
  /** The place of its first key among its record's. */
  from?: number;
}

/** The session, note or artefact that hits are grouped under. */
export interface Subject {
  href: string;
  title: string;
  /** Undefined for a session. */
  kind?: 'note' | 'artefact';
  /** The session that it is, or is of. */
  session?: string;
  /** An artefact's path. */
  path?: string;
  directory?: string | null;
  author?: string;
}

export interface Entry {
  subject: Subject;
  passages: Passage[];
}

/** A record's first keys are those of its subject's title. */
export const TITLE_PLACES = 12;

/** Each is a parameter of the search page's address, and a Pagefind filter. */
export const FILTERS = [
  'directory',
  'author',
  'source',
  'model',
  'branch',
  'tag',
  'month',
  'kind',
] as const;
export type FilterName = (typeof FILTERS)[number];
export type Facets = Partial<Record<FilterName, string[]>>;

/** The common forms of what `hideHomeFolders` hides. */
const OWN_HOME = /^(?:[A-Z]:)?\/(?:Users|home)\/(?!(?:Shared|Public|Default|linuxbrew)\b)[^/]+/;

/** A filter's value as the rows spell it. An address that was written by hand may differ. */
export function facetValue(name: string, typed: string): string {
  return name === 'directory' ? normalisePath(typed).replace(OWN_HOME, '~') : typed;
}

/** As in the terminal, authors, sources and tags ignore case, and so do Windows' paths. */
export function filterKey(name: FilterName, value: string): string {
  if (['author', 'source', 'tag'].includes(name)) return tagKey(value);
  return name === 'directory' && /^[a-z]:/i.test(value) ? value.toLowerCase() : value;
}

/** The parameter that asks a page to mark a query's words. */
export const MARK_PARAMETER = 'mark';

/** The parameter with words of a hit, by which a long document finds the passage. */
export const NEAR_PARAMETER = 'near';

export function markedHref(href: string, typed: string, near?: string): string {
  const parameters = { [MARK_PARAMETER]: typed, ...(near && { [NEAR_PARAMETER]: near }) };
  return href.replace(/#|$/, (hash) => `?${new URLSearchParams(parameters).toString()}${hash}`);
}
