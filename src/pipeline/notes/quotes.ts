import type { SessionContext } from '../../archive/context.ts';
import type { Miss } from '../../archive/notes/citation.ts';
import { openSession } from '../../archive/open.ts';
import { quotesFrom, type Quote, type QuoteRequest } from '../../emit/notes/quotes.ts';

export function readQuotes(
  store: string,
  context: SessionContext,
  requests: QuoteRequest[],
): (Quote | Miss)[] {
  return quotesFrom(openSession(store, context), requests);
}
