import { glob } from 'astro/loaders';
import { defineCollection } from 'astro:content';
import { NOTES_FOLDER } from './locals.ts';

// Astro caches what it reads, so it is given redacted copies and never the notes themselves.
export const collections = {
  notes: defineCollection({ loader: glob({ pattern: '*.mdx', base: NOTES_FOLDER }) }),
};
