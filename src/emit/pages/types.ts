import type { SearchOptions } from '../../config/schema.ts';
import type { SearchRecord } from '../../search/records.ts';
import type { Picture } from '../notes/link.ts';
import type { ArtefactPage } from './artefact.ts';
import type { ChangesPage } from './changes.ts';
import type { DirectoriesPage, DirectoryPage } from './directories.ts';
import type { FileHistoriesPage } from './files.ts';
import type { HomePage } from './home.ts';
import type { SearchPage } from './indexes.ts';
import type { FamilyPage, FamilyPartPage, LineagePage } from './lineage.ts';
import type { ListPage } from './lists.ts';
import type { NotePage } from './note.ts';
import type { ThreadPage } from './session.ts';
import type { UsagePage } from './usage.ts';
import type { WeekPage } from './weeks.ts';

export interface PageBase {
  route: string;
  title: string;
}

export interface RedirectPage extends PageBase {
  kind: 'redirect';
  target: string;
}

/** A page's own data. It holds no classes or functions, since it passes between workers. */
export type Page =
  | HomePage
  | ListPage
  | WeekPage
  | NotePage
  | ArtefactPage
  | ChangesPage
  | FileHistoriesPage
  | UsagePage
  | ThreadPage
  | DirectoriesPage
  | DirectoryPage
  | LineagePage
  | FamilyPage
  | FamilyPartPage
  | RedirectPage
  | SearchPage
  | (PageBase & { kind: 'not-found' });

/** A team's own look. */
export interface ThemeSettings {
  logo: Picture | undefined;
  darkLogo: Picture | undefined;
  /** The route of the accent's and the team's styles. */
  styleSheet: string | undefined;
  /** HTML for the home page. */
  introduction: string | undefined;
  /** Each `href` already has the base path, if it needs one. */
  headerLinks: { label: string; href: string }[];
}

/** What is the same on every page. */
export interface SiteSettings {
  title: string;
  base: string;
  /** Where the site is hosted, such as `https://archive.example.org`, if that was given. */
  origin: string | undefined;
  /** The archive is the bundled, invented one. */
  isExample: boolean;
  isLocked: boolean;
  noindex: boolean;
  timeZone: string;
  search: SearchOptions;
  theme: ThemeSettings;
}

export interface Paging {
  page: number;
  /** The route of each page. */
  routes: string[];
}

/** Pages and files that are generated together, and again whenever their inputs change. */
export interface Output {
  pages: Page[];
  /** Files of the site other than pages, such as Markdown downloads, by route. */
  files?: Map<string, string>;
  /** Generated files, by their path below `content/`. */
  content?: Map<string, string>;
  search?: SearchRecord[];
}
