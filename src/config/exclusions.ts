import { readCuration } from './curation.ts';
import type { Config } from './schema.ts';

/** With the sessions that curation gives an excluded tag excluded by id, so that they are not stored. */
export function withCuratedExclusions(config: Config, curationFile: string): Config {
  const { ids, tags } = config.exclude;
  const isExcluded = (tag: string) => tags.some((rule) => rule.toLowerCase() === tag.toLowerCase());
  const curated = Object.entries(readCuration(curationFile)).flatMap(([id, entry]) =>
    entry.tags.some(isExcluded) ? id : [],
  );
  return { ...config, exclude: { ...config.exclude, ids: [...ids, ...curated] } };
}
