// A thread's pages depend on its own records alone, so a message stays on its page as it grows.
import { sum } from '../model/collections.ts';
import type { MessageAddress } from '../model/routes.ts';
import { everyThread } from './transcript.ts';
import type { Item, Thread, Transcript, Turn } from './types.ts';

/** A longer result leaves the page for a file of its own. */
export const MAX_RESULT_BYTES = 50_000;

const PAGE_CHARACTERS = 400_000;
const MARKUP_PER_ITEM = 300;
const EXCERPT_CHARACTERS = 6_000;

function weightOf(item: Item): number {
  if (item.kind !== 'call') return MARKUP_PER_ITEM + item.text.length;
  // A spilled output may or may not be at hand, so its true length must not matter.
  const length = item.result?.spilled ? MAX_RESULT_BYTES / 2 : (item.result?.text.length ?? 0);
  const result = length > MAX_RESULT_BYTES ? EXCERPT_CHARACTERS : length;
  return MARKUP_PER_ITEM + JSON.stringify(item.input).length + result;
}

/** Splits between turns, and inside one only when it would not fit on a page by itself. */
export function paginate(thread: Thread): Turn[][] {
  let page: Turn[] = [];
  const pages = [page];
  let room = PAGE_CHARACTERS;
  const turnPage = () => {
    pages.push((page = []));
    room = PAGE_CHARACTERS;
  };

  for (const turn of thread.turns) {
    const weighed = turn.items.map((item) => ({ item, weight: weightOf(item) }));
    const whole = sum(weighed, ({ weight }) => weight);
    if (whole > room && whole <= PAGE_CHARACTERS) turnPage();
    let part: Turn | undefined;
    for (const { item, weight } of weighed) {
      if (weight > room && room < PAGE_CHARACTERS) {
        turnPage();
        part = undefined;
      }
      if (!part) page.push((part = { ...turn, items: [] }));
      part.items.push(item);
      room -= weight;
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
