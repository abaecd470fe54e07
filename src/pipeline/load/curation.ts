import { matchId } from '../../archive/archive.ts';
import { readCuration, type Curated } from '../../config/curation.ts';
import { Redactor } from '../../redact/redactor.ts';
import { distinct } from '../../util/collections.ts';
import { GARBLED, isGarbled } from '../../util/text.ts';
import type { Run } from '../run.ts';

const SINGLE_KEYS = ['title', 'summary', 'featured'] as const;

/** Two prefixes can name one session, as when two teammates each add an entry. */
function merge(earlier: Curated, later: Curated): { merged: Curated; clashes: string[] } {
  const merged = {
    title: later.title ?? earlier.title,
    summary: later.summary ?? earlier.summary,
    tags: distinct([...earlier.tags, ...later.tags]),
    featured: later.featured ?? earlier.featured,
  };
  const clashes = SINGLE_KEYS.filter((key) => (earlier[key] ?? merged[key]) !== merged[key]);
  return { merged, clashes };
}

/** What people wrote about sessions, redacted, by whole id. */
export async function loadCuration(
  { workspace, reporter }: Run,
  ids: string[],
): Promise<Map<string, Curated>> {
  const entries = Object.entries(readCuration(workspace.curation, reporter.warn));
  const texts = entries.flatMap(([typed, { title = '', summary = '', tags }]) => [
    typed,
    title,
    summary,
    ...tags,
  ]);
  if (texts.some(isGarbled)) reporter.warn(`${workspace.curation} ${GARBLED}`);
  const redacted = await new Redactor(workspace.rules.team).texts(texts);
  const safe = new Map(texts.map((text, index) => [text, redacted[index] ?? '']));

  const known = new Map(ids.map((id) => [id, id]));
  const curation = new Map<string, Curated>();
  const names = new Map<string, string[]>();
  for (const [typed, { title = '', summary = '', tags, featured }] of entries) {
    const match = matchId(typed, known);
    if ('found' in match) {
      const { merged, clashes } = merge(curation.get(match.found) ?? { tags: [] }, {
        title: title ? safe.get(title) : undefined,
        summary: summary ? safe.get(summary) : undefined,
        tags: tags.flatMap((tag) => safe.get(tag) ?? []),
        featured,
      });
      const [name, others] = [`"${safe.get(typed) ?? ''}"`, names.get(match.found) ?? []];
      for (const key of clashes)
        reporter.warn(
          `${workspace.curation}: ${[...others, name].join(' and ')} name one session, and differ in "${key}". That of ${name} is used. Join the entries.`,
        );
      curation.set(match.found, merged);
      names.set(match.found, [...others, name]);
    } else if (match.isAmbiguous || !workspace.config.exclude.ids.includes(typed)) {
      // Only a warning: the session may have been withdrawn, or not yet pushed by a teammate.
      const cause = match.isAmbiguous ? 'more than one session' : 'no session';
      const meant = match.near.map(([id]) => id).join(' or ');
      const near = meant && ` Did you mean ${meant}?`;
      reporter.warn(
        `${workspace.curation}: "${safe.get(typed) ?? ''}" names ${cause}, so its entry was skipped.${near}`,
      );
    }
  }
  return curation;
}
