// Every build loads this. Stemma runs Astro in a working folder, which relative paths start from.
import { fileURLToPath } from 'node:url';
import mdx from '@astrojs/mdx';
import { defineConfig } from 'astro/config';

/** @param {string} path */
const inPackage = (path) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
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
    build: {
      assetsInlineLimit: 0,
      // The default would name the style sheet after the catch-all route, dots and all.
      rolldownOptions: { output: { assetFileNames: '_astro/[hash][extname]' } },
    },
    server: { fs: { allow: ['.', inPackage('node_modules')] } },
  },
});
