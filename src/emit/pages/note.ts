import type { Facets } from '../search/entry.ts';
import type { PageBase } from './types.ts';

export interface NotePage extends PageBase {
  kind: 'note';
}

/** A published note, as the home page, the feed and the search filters know it. */
export interface ListedNote {
  route: string;
  title: string;
  description: string | undefined;
  /** An ISO time. */
  date: string | undefined;
  author: string | undefined;
  facets: Facets;
}
