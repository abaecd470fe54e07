import { matchId } from '../../archive/archive.ts';
import { readCuration, type Curated } from '../../config/curation.ts';
import { Redactor } from '../../redact/redactor.ts';
import { GARBLED, isGarbled } from '../../util/text.ts';
import type { Run } from '../run.ts';

/** What people wrote about sessions, redacted, by whole id. */
export async function loadCuration(
  { workspace, reporter }: Run,
  ids: string[],
): Promise<Map<string, Curated>> {
  const entries = Object.entries(readCuration(workspace.curation));
  const texts = entries.flatMap(([typed, { title = '', summary = '', tags }]) => [
    typed,
    title,
    summary,
    ...tags,
  ]);
  if (texts.some(isGarbled)) reporter.warn(`${workspace.curation} ${GARBLED}`);
  const redacted = await new Redactor(workspace.config.redact).texts(texts);
  const safe = new Map(texts.map((text, index) => [text, redacted[index] ?? '']));

  const known = new Map(ids.map((id) => [id, id]));
  const curation = new Map<string, Curated>();
  for (const [typed, { title = '', summary = '', tags, featured }] of entries) {
    const match = matchId(typed, known);
    if ('found' in match) {
      curation.set(match.found, {
        title: title ? safe.get(title) : undefined,
        summary: summary ? safe.get(summary) : undefined,
        tags: tags.flatMap((tag) => safe.get(tag) ?? []),
        featured,
      });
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
