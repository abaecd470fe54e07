import type { SiteSettings } from '../emit/pages/types.ts';

/** The environment variable that names Astro's working folder, which holds the manifest. */
export const WORK_VARIABLE = 'STEMMA_WORK';

/** What the pipeline asks Astro to render. */
export interface Manifest {
  settings: SiteSettings;
  /** The archive's `content/` folder. */
  content: string;
  routes: string[];
}
