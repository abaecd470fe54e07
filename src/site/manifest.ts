import type { SiteSettings } from '../emit/pages/types.ts';

/** The environment variable that names Astro's working folder, which holds the manifest. */
export const WORK_VARIABLE = 'STEMMA_WORK';

/** Where the copies of `.mdx` notes are, in that folder. Each is named by the hash of its route. */
export const NOTES_FOLDER = 'notes';

/** What the pipeline asks Astro to render. */
export interface Manifest {
  settings: SiteSettings;
  /** The archive's `content/` folder. */
  content: string;
  routes: string[];
}
