// The jobs that fill a session's cache.
import { tiesOf } from '../../archive/lineage/circles.ts';
import {
  factsOf,
  summarise,
  tracesOf,
  type Summary,
  type SummaryRequest,
} from '../../archive/summary.ts';
import { readSession } from '../../store/read.ts';
import { SessionCache, type CachedFacts, type Folders } from './session-cache.ts';

export function readFacts(folders: Folders, id: string, digest: string): CachedFacts {
  const session = readSession(folders.store, id);
  const cache = new SessionCache(folders, id, digest);
  const traces = tracesOf(session);
  cache.write('traces', traces);
  const ties = Buffer.from(tiesOf(traces.lineage, traces.replies).buffer).toString('base64');
  return cache.write('facts', { ...factsOf(session, traces), ties });
}

export function readSummary(
  folders: Folders,
  id: string,
  digest: string,
  request: SummaryRequest,
): Summary {
  const summary = summarise(readSession(folders.store, id), request);
  return new SessionCache(folders, id, digest).write('summary', summary, request);
}
