// A thread's pages depend on its own records alone, so a message stays on its page as it grows.
import type { MessageAddress } from '../model/routes.ts';
import type { Item, Thread, Transcript, Turn } from '../model/transcript.ts';
import { everyThread } from './transcript.ts';

/** A longer result leaves the page for a file of its own. */
export const MAX_RESULT_BYTES = 50_000;

/** A page of this weight takes no new turn. At twice the weight, even a turn is split. */
const FULL_PAGE = 250_000;
const MARKUP_PER_ITEM = 300;
const EXCERPT_CHARACTERS = 6_000;

function resultText(item: Item): string {
  if (item.kind === 'call') return item.result?.text ?? '';
  return item.kind === 'notice' && item.notice === 'output' ? item.text : '';
}

export function hasLongResult(item: Item): boolean {
  return Buffer.byteLength(resultText(item)) > MAX_RESULT_BYTES;
}

function weightOf(item: Item): number {
  const input = item.kind === 'call' ? JSON.stringify(item.input).length : 0;
  // A spilled output may or may not be at hand, so its true length must not matter.
  if (item.kind === 'call' && item.result?.spilled) return input + MAX_RESULT_BYTES / 2;
  const text = item.kind === 'call' ? resultText(item) : item.text;
  return MARKUP_PER_ITEM + input + (hasLongResult(item) ? EXCERPT_CHARACTERS : text.length);
}

/** An item's page depends only on the items before it. */
function paginate(thread: Thread): Turn[][] {
  let page: Turn[] = [];
  const pages = [page];
  let weight = 0;
  for (const turn of thread.turns) {
    let part: Turn | undefined;
    for (const item of turn.items) {
      if (weight >= (part ? 2 * FULL_PAGE : FULL_PAGE)) {
        pages.push((page = []));
        [weight, part] = [0, undefined];
      }
      if (!part) page.push((part = { ...turn, items: [] }));
      part.items.push(item);
      weight += weightOf(item);
    }
  }
  return pages;
}

export interface Layout {
  pages: Map<Thread, Turn[][]>;
  /** Every item of the session, the main conversation's first. */
  addresses: Map<Item, MessageAddress>;
}

export function layOut(session: string, transcript: Transcript): Layout {
  const pages = new Map(everyThread(transcript).map((thread) => [thread, paginate(thread)]));
  const addresses = new Map<Item, MessageAddress>();
  for (const [{ agent }, threadPages] of pages) {
    threadPages.forEach((turns, index) => {
      for (const item of turns.flatMap((turn) => turn.items)) {
        addresses.set(item, { session, agent, page: index + 1, anchor: item.anchor });
      }
    });
  }
  return { pages, addresses };
}
