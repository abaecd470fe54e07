// A session's Markdown as the site publishes it: one file, and what its page makes of that file.
import type { OpenSession } from '../../archive/open.ts';
import { BRIEF_BYTES, cutter, READERS_ORIGIN, type Downloads } from '../../model/downloads.ts';
import { withBase } from '../../model/routes.ts';
import { briefMarkdown } from '../brief.ts';
import type { SiteSettings } from '../pages/types.ts';
import type { Views } from '../views.ts';
import { onSite, type Addresses } from './addresses.ts';
import { sessionMarkdown } from './document.ts';

export function publishedMarkdown(
  open: OpenSession,
  { origin, base, isLocked }: SiteSettings,
  views: Views,
): { file: string; downloads: Downloads } {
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
  const variants = {
    length: file.length,
    everything: cut(everything),
    conversation: cut(write(inBrowser, false)),
  };
  return {
    file,
    downloads: { variants, handOff: briefMarkdown(open, BRIEF_BYTES.usual, link, views) },
  };
}
