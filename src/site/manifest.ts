import type { Page, SiteSettings } from '../emit/pages/types.ts';

/** Under the development server, this environment variable names Astro's working folder. */
export const WORK_VARIABLE = 'STEMMA_WORK';

/** Where the copies of `.mdx` notes are, in that folder. Each is named by the hash of its route. */
export const NOTES_FOLDER = 'notes';

/** What all the pages of one site are rendered with. */
export interface Manifest {
  settings: SiteSettings;
  /** The archive's `content/` folder. */
  content: string;
}

/** What Astro bundles the site into. */
export interface Renderer {
  render: (page: Page, manifest: Manifest) => Promise<Uint8Array>;
}
