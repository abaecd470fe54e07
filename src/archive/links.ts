import { LINK_VALUES, type Config } from '../config/schema.ts';
import type { Summary } from './summary.ts';

/** The config's link templates, filled in. One that needs a value which the session lacks is left out. */
export function linksOf(summary: Summary, templates: Config['links']): Config['links'] {
  const values: Record<(typeof LINK_VALUES)[number], string | null> = {
    id: summary.id,
    author: summary.author,
    directory: summary.directory,
    branch: summary.branches[0] ?? null,
    startedAt: summary.startedAt,
    endedAt: summary.endedAt,
  };
  return templates.flatMap(({ label, url }) => {
    const needed = LINK_VALUES.filter((name) => url.includes(`{${name}}`));
    if (needed.some((name) => values[name] === null)) return [];
    const fill = (address: string, name: (typeof needed)[number]) =>
      address.replaceAll(`{${name}}`, encodeURIComponent(values[name] ?? ''));
    return { label, url: needed.reduce(fill, url) };
  });
}
