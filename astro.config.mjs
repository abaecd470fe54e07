// Every bundling of the site loads this. Stemma runs Astro in a working folder, which relative paths start from.
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import mdx from '@astrojs/mdx';
import { defineConfig } from 'astro/config';

/** @param {string} path */
const inPackage = (path) => fileURLToPath(new URL(path, import.meta.url));

/**
 * Astro bundles the site as a function from a page's data to its HTML, which Stemma calls on every
 * core and only for pages that changed. What is published is plain files.
 * @type {import('astro').AstroIntegration}
 */
const renderer = {
  name: 'stemma-renderer',
  hooks: {
    'astro:config:done': ({ config, setAdapter }) => {
      setAdapter({
        name: 'stemma-renderer',
        entrypointResolution: 'auto',
        serverEntrypoint: new URL('renderer.ts', config.srcDir),
        supportedAstroFeatures: { serverOutput: 'stable', sharpImageService: 'stable' },
      });
    },
  },
};

/** Small modules compress better as one file, which then costs a page one request. */
const helpers = {
  name: 'helpers',
  test: /(?:preload-helper\.js|[\\/](?:dom|copy|markdown|missing-target|entry|pasted|format)\.ts)$/,
};

/** Vite wraps each `import()` in a preloader, which every page would download and few would use. */
const withoutPreloader = {
  name: 'stemma-without-preloader',
  enforce: /** @type {const} */ ('pre'),
  /** @param {string} id */
  load: (id) =>
    id === '\0vite/preload-helper.js'
      ? 'export const __vitePreload = (load) => load();'
      : undefined,
};

export default defineConfig({
  output: 'server',
  adapter: renderer,
  srcDir: 'src/site',
  publicDir: inPackage('public'),
  // The defaults lie in node_modules, which is shared and may be read-only.
  cacheDir: '.astro/cache',
  integrations: [mdx({ smartypants: false })],
  markdown: { syntaxHighlight: false },
  devToolbar: { enabled: false },
  // The content security policy allows no inline script or style sheet.
  build: { inlineStylesheets: 'never' },
  vite: {
    cacheDir: '.astro/vite',
    // Vite would take the PostCSS config of a monorepo that the archive lies in.
    css: { postcss: {} },
    experimental: {
      // Assets refer to each other by relative addresses, so one bundle serves any base path.
      // Vite ignores `relative` for a server bundle's style sheet, which lies beside its fonts.
      renderBuiltUrl: (file, { hostType }) =>
        hostType === 'css' ? `./${basename(file)}` : { relative: true },
    },
    plugins: [withoutPreloader],
    environments: {
      client: { build: { rolldownOptions: { output: { codeSplitting: { groups: [helpers] } } } } },
    },
    build: {
      assetsInlineLimit: 0,
      // The default would name the style sheet after the catch-all route, dots and all.
      rolldownOptions: { output: { assetFileNames: '_astro/[hash][extname]' } },
    },
  },
});
