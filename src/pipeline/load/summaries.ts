import { factsOf, type SessionFacts } from '../../archive/facts.ts';
import { summarise, type Summary, type SummaryRequest } from '../../archive/summary.ts';
import { readSession } from '../../store/read.ts';

export function readFacts(store: string, id: string): SessionFacts {
  return factsOf(readSession(store, id));
}

export function readSummary(store: string, id: string, request: SummaryRequest): Summary {
  return summarise(readSession(store, id), request);
}
