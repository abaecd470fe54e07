import type { Features } from 'satteri';

/** How generated MDX is parsed. Every extension not named here is off by default. */
export const MDX_FEATURES: Features = { gfm: true, frontmatter: true, smartPunctuation: false };

/** How a transcript's Markdown is parsed: a reply that starts with `---` has no frontmatter. */
export const PROSE_FEATURES: Features = { ...MDX_FEATURES, frontmatter: false };
