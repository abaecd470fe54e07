// How Markdown refers to images and to other sessions, which depends on where it will be read.
import { routes } from '../../model/routes.ts';
import { escapeInline, inlineCode } from '../prose/literal.ts';

export interface Addresses {
  image: (session: string, file: string) => string;
  session: (id: string, title: string) => string;
}

/** Gives a route's address, which is whole only if it is known where the site is hosted. */
export type Linker = (route: string) => string;

/** A link to a path alone would lead nowhere from a saved file, so such a path is only named. */
export function siteLink(markdown: string, address: string): string {
  return address.startsWith('/')
    ? `${markdown} (${inlineCode(address)})`
    : `[${markdown}](${address})`;
}

/** Where it is no link, a title needs quotes to stand out from its sentence. */
export function titleLink(title: string, address: string): string {
  return siteLink(escapeInline(address.startsWith('/') ? `"${title}"` : title), address);
}

/** In a folder that holds the other sessions, and each one's images in a folder beside it. */
export const IN_FOLDER: Addresses = {
  image: (session, file) => `![Image](${session}/files/${file})`,
  session: (id, title) => `[${escapeInline(title)}](${id}.md)`,
};

/** With nothing beside it. A locked site shows its images only on its own pages. */
export function onSite(link: Linker, isLocked: boolean): Addresses {
  return {
    image(session, file) {
      const address = link(routes.sessionFile(session, file));
      if (address.startsWith('/')) return `*An image, at ${inlineCode(address)} in the archive.*`;
      return `${isLocked ? '' : '!'}[Image](${address})`;
    },
    session: (id, title) => titleLink(title, link(routes.session(id))),
  };
}
