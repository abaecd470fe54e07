// Astro's checker covers .astro and .ts files alike. Its API runs on Node 20; `astro check` does not.
import { check } from '@astrojs/check';

const failed = await check({
  root: process.cwd(),
  watch: false,
  minimumFailingSeverity: 'warning',
  minimumSeverity: 'warning',
});
process.exit(failed ? 1 : 0);
