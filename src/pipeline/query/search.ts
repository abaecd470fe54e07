// Search with no site built: the passages and the matcher of the search page, without its index.
import { join } from 'node:path';
import type { Archive, Session } from '../../archive/archive.ts';
import { contextOf } from '../../archive/context.ts';
import { Selection, type Filters } from '../../archive/selection.ts';
import { passagesOf, subjectOf } from '../../emit/passages.ts';
import type { Passage } from '../../search/entry.ts';
import { hitsIn, inOrder, type Hit, type Order } from '../../search/hits.ts';
import { parseQuery, QUERY_ADVICE } from '../../search/match.ts';
import { sessionFingerprint } from '../../store/layout.ts';
import { StemmaError } from '../../util/errors.ts';
import { entriesOf, remove } from '../../util/files.ts';
import { Cache } from '../cache.ts';
import { passagesFolder } from '../ingest/store-state.ts';
import type { Run } from '../run.ts';
import { prepareScratch, type Workspace } from '../workspace.ts';

export interface StoreSearch extends Filters {
  words: string;
  order: Order;
  limit: number;
}

export interface StoreHit extends Hit {
  session: string;
}

/** Cached in a file for each session, so that only one session's text is held at a time. */
async function passagesIn(workspace: Workspace, archive: Archive, session: Session) {
  const { store, config } = workspace;
  const { id, descent } = session;
  const path = join(passagesFolder(workspace), id);
  const cache = new Cache<Passage[]>(path, [sessionFingerprint(store, id), descent, config.search]);
  const known = cache.entries.get(id);
  if (known) return known;

  const { openSession } = await import('../../archive/open.ts');
  const found = passagesOf(openSession(store, contextOf(archive, session)), config.search);
  const passages = [...found.session, ...found.subagent];
  cache.save(new Map([[id, passages]]));
  return passages;
}

/** The first hits, and how many there are in all. */
export async function searchStore(
  { workspace, reporter }: Run,
  archive: Archive,
  { words, order, limit, ...filters }: StoreSearch,
): Promise<{ hits: StoreHit[]; total: number }> {
  const query = parseQuery(words);
  if (query.length === 0)
    throw new StemmaError('That cannot be searched for.', { hint: QUERY_ADVICE });
  prepareScratch(workspace);
  const folder = passagesFolder(workspace);
  for (const { name } of entriesOf(folder))
    if (!archive.sessions.has(name) && !name.startsWith('.')) remove(join(folder, name));

  const selection = new Selection(filters);
  const sessions = selection.sessionsOf(archive);
  const done = reporter.stage('Searching', sessions.length);
  let hits: StoreHit[] = [];
  let total = 0;
  for (const session of sessions) {
    const all = await passagesIn(workspace, archive, session);
    const passages = all.filter(({ time }) => selection.overlaps(time));
    const own = hitsIn({ subject: subjectOf(session), passages }, query);
    total += own.length;
    for (const hit of own) hits.push({ ...hit, session: session.id });
    if (hits.length > 2 * limit) hits = inOrder(hits, order).slice(0, limit);
    done();
  }
  return { hits: inOrder(hits, order).slice(0, limit), total };
}
