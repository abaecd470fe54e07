// The config keys that give a site its team's look. docs/appearance.md describes them.
import { z } from 'zod';
import { isOwnPath } from '../model/lock.ts';

/** A bare `example.org` would otherwise be taken for a page of the archive. */
export function isLinkAddress(address: string): boolean {
  if (/^(?:https?:\/\/|mailto:)/i.test(address)) return URL.canParse(address);
  return /^\.{0,2}\/(?![/\\])/.test(address) || isOwnPath(address.replace(/[?#].*/s, ''));
}

export const NOT_A_LINK =
  'is not an address such as https://example.org/, /docs/ on this host, or notes/ in the archive';

const text = z.string().trim().min(1);

const headerLink = z.strictObject({ label: text, url: text.refine(isLinkAddress, NOT_A_LINK) });

export const themeKeys = {
  logo: text.optional().describe('An image file, shown beside the title on every page.'),
  darkLogo: text
    .optional()
    .describe("An image file that takes the logo's place in the dark theme."),
  accent: text.optional().describe('A CSS colour for links and marks. It is kept readable.'),
  styleSheet: text.optional().describe("A CSS file, whose rules win over the site's own."),
  introduction: text.optional().describe('Markdown for the top of the home page.'),
  headerLinks: z.array(headerLink).default([]).describe('Links in the header of every page.'),
};
