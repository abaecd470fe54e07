// A session's Markdown as the site publishes it: one file, and what its page makes of that file.
import type { OpenSession } from '../../archive/open.ts';
import {
  BRIEF_BYTES,
  cutter,
  READERS_ORIGIN,
  type Downloads,
  type Variants,
} from '../../model/downloads.ts';
import { routes, withBase } from '../../model/routes.ts';
import { briefMarkdown } from '../brief.ts';
import type { SiteSettings } from '../pages/types.ts';
import type { Views } from '../views.ts';
import { onSite, type Addresses } from './addresses.ts';
import { sessionMarkdown } from './document.ts';

const LONGEST_ON_PAGE = 30_000;

export function publishedMarkdown(
  open: OpenSession,
  { origin, base, isLocked }: SiteSettings,
  views: Views,
): { files: Map<string, string>; downloads: Downloads } {
  const linkAt = (host: string) => (route: string) => host + withBase(base, route);
  const write = (addresses: Addresses, isWhole: boolean) =>
    sessionMarkdown(open, { tools: isWhole, thinking: isWhole, addresses }, views);
  const link = linkAt(origin ?? READERS_ORIGIN);
  const inBrowser = {
    ...onSite(link, isLocked),
    // The browser fetches these to put them in a download, and may ask only its own host.
    image: onSite(linkAt(READERS_ORIGIN), isLocked).image,
  };

  const everything = write(inBrowser, true);
  const file = everything.includes(READERS_ORIGIN)
    ? write(onSite(linkAt(origin ?? ''), isLocked), true)
    : everything;
  const cut = cutter(file);
  const variants: Variants = {
    length: file.length,
    everything: everything === file ? [[0, file.length]] : cut(everything),
    conversation: cut(write(inBrowser, false)),
  };
  const { id } = open.session;
  const json = JSON.stringify(variants);
  const files = new Map([[routes.markdown(id), file]]);
  const isApart = json.length > LONGEST_ON_PAGE;
  if (isApart) files.set(routes.variants(id), json);
  const handOff = briefMarkdown(open, BRIEF_BYTES.usual, link, views);
  return { files, downloads: { variants: isApart ? routes.variants(id) : json, handOff } };
}
