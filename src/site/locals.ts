// What the pipeline hands to the site, and how it reaches components as `Astro.locals`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { StandalonePage } from '../emit/pages/standalone.ts';
import type { Page, SiteSettings } from '../emit/pages/types.ts';
import { fileOf, routes, withBase } from '../model/routes.ts';
import { setTimeZone } from '../util/days.ts';
import { readText } from '../util/files.ts';
import { hash } from '../util/ids.ts';

/** Where Astro's working folder has the copies of `.mdx` notes, each named by its route's hash. */
export const NOTES_FOLDER = 'notes';

/** Everything that one page is rendered from. */
export interface PageInput {
  page: Page;
  settings: SiteSettings;
  /** The text of the generated MDX file that `page.mdx` names. Empty for other kinds of page. */
  mdx: string;
}

/** Everything that a session's one-file export is rendered from. */
export interface StandaloneInput {
  page: StandalonePage;
  script: string;
  timeZone: string;
}

export interface PageLocals extends PageInput {
  standalone?: StandaloneInput;
  /** Turns a route into a link's address, under the site's base path. */
  href: (route: string) => string;
}

export function localsOf(input: PageInput): PageLocals {
  setTimeZone(input.settings.timeZone);
  return { ...input, href: (route) => withBase(input.settings.base, route) };
}

/** The one file's route reads only these, and its addresses are anchors or data. */
export function standaloneLocals(standalone: StandaloneInput): PageLocals {
  setTimeZone(standalone.timeZone);
  return { standalone, href: (address) => address } as PageLocals;
}

/** Where `dev` saves a page's input, relative to Astro's working folder. */
export function devInputFile(route: string): string {
  return join('pages', `${hash(fileOf(route))}.json`);
}

/** Loads the page that a browser asked of the development server, which runs in that folder. */
export function devLocals({ pathname }: URL, base: string): PageLocals {
  const file = devInputFile(pathname.slice(base.length - 1).replace(/\/?$/, '/'));
  const json = readText(existsSync(file) ? file : devInputFile(routes.notFound));
  return localsOf(JSON.parse(json) as PageInput);
}
