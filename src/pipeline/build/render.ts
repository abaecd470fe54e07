import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { PageInput, StandaloneInput } from '../../site/locals.ts';
import type * as Renderer from '../../site/renderer.ts';
import { compiledFolder } from '../../util/package.ts';

/** The site as Astro bundled it when Stemma was compiled. */
export const SITE_BUNDLE = join(compiledFolder, 'site');

/** The folder of a bundle's scripts, styles and fonts, with the files of `public/`. */
export const assetsOf = (bundle: string) => join(bundle, 'client');

async function rendererOf(bundle: string): Promise<typeof Renderer> {
  return (await import(pathToFileURL(join(bundle, 'server', 'entry.mjs')).href)) as typeof Renderer;
}

/** Renders one page to HTML. Only an `.mdx` note needs a `bundle` of its own. */
export async function renderPage(input: PageInput, bundle = SITE_BUNDLE): Promise<Uint8Array> {
  return (await rendererOf(bundle)).render(input);
}

export async function renderStandalone(input: StandaloneInput): Promise<Uint8Array> {
  return (await rendererOf(SITE_BUNDLE)).renderStandalone(input);
}
