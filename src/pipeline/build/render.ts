import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { PageInput } from '../../site/locals.ts';
import type * as Renderer from '../../site/renderer.ts';
import { compiledFolder } from '../../util/package.ts';

/** The site as Astro bundled it when Stemma was compiled. */
export const SITE_BUNDLE = join(compiledFolder, 'site');

/** The folder of a bundle's scripts, styles and fonts, with the files of `public/`. */
export const assetsOf = (bundle: string) => join(bundle, 'client');

/** Renders one page to HTML. Only an `.mdx` note needs a `bundle` of its own. */
export async function renderPage(input: PageInput, bundle = SITE_BUNDLE): Promise<Uint8Array> {
  const entry = pathToFileURL(join(bundle, 'server', 'entry.mjs')).href;
  return ((await import(entry)) as typeof Renderer).render(input);
}
