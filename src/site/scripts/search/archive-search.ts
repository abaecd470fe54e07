// The search page. Its whole state is the address, which the form mirrors.
import { routes } from '../../../model/routes.ts';
import { facetValue, filterKey, FILTERS, type Facets } from '../../../search/entry.ts';
import { ORDERS } from '../../../search/hits.ts';
import { parseQuery, QUERY_ADVICE } from '../../../search/match.ts';
import { PagefindIndex } from '../../../search/pagefind/client.ts';
import { pastedPath } from '../../../search/pasted.ts';
import { corrected, describeCorrections, SearchRun } from '../../../search/run.ts';
import { plural } from '../../../util/format.ts';
import { choose } from '../choice.ts';
import { linkTo } from '../dom.ts';
import { drawHits } from './hit-list.ts';

const TYPING_PAUSE = 150;

/** What Back restores, where the browser has not kept the page itself. */
interface View {
  steps: number;
  /** The ids of the folds that are open. */
  opened: string[];
  scroll: number;
}

const shards = Number(document.querySelector<HTMLElement>('archive-search')?.dataset.shards) || 1;
const index = new PagefindIndex(
  Array.from({ length: shards }, (_, shard) => linkTo(routes.searchIndex(shard))),
);

function filtersIn(address: URLSearchParams): Facets {
  return Object.fromEntries(
    FILTERS.flatMap((name) => {
      const value = address.get(name);
      return value ? [[name, [filterKey(name, facetValue(name, value))]]] : [];
    }),
  );
}

class ArchiveSearch extends HTMLElement {
  private readonly form = this.child('form');
  private readonly field = this.child('input');
  private readonly list = this.child('ol');
  private readonly status = this.child('output');
  private readonly shortcut = this.child('a', '.shortcut');
  private readonly more = this.child('button', '.further');
  private readonly selects = [...this.querySelectorAll('select')];
  /** Counts searches, so that a slow one can tell that it was overtaken. */
  private latest = 0;
  private pause: number | undefined;
  /** Typing makes one entry in the history, not one for each pause. */
  private isTyping = false;
  private steps = 0;

  connectedCallback(): void {
    this.field.addEventListener('input', () => {
      clearTimeout(this.pause);
      this.pause = window.setTimeout(() => this.record(true), TYPING_PAUSE);
    });
    for (const select of this.selects) select.addEventListener('change', () => this.record(false));
    this.form.addEventListener('submit', (event) => {
      event.preventDefault();
      this.record(true);
      this.isTyping = false;
    });
    this.addEventListener('keydown', (event) => this.moveFocus(event));
    addEventListener('popstate', () => this.restore());
    this.list.addEventListener('click', () => this.remember());
    this.list.addEventListener('toggle', () => this.remember(), { capture: true });
    for (const name of ['scrollend', 'pagehide']) addEventListener(name, () => this.remember());
    history.scrollRestoration = 'manual';
    // More results come as the reader nears the end. The button is for keyboards, and for a retry.
    addEventListener('scroll', () => this.goOnWithin(1.5), { passive: true });
    this.restore();
  }

  /** Asks for more, if the list ends within so many screens from the top of the window. */
  private goOnWithin(screens: number): void {
    const isNear = this.more.getBoundingClientRect().top < screens * innerHeight;
    if (isNear && !this.more.hidden) this.more.click();
  }

  private child<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, more = '') {
    return this.querySelector(tag + more) as HTMLElementTagNameMap[Tag];
  }

  private remember(): void {
    if (this.steps === 0) return;
    const opened = Array.from(this.list.querySelectorAll('[open]'), ({ id }) => id);
    history.replaceState({ steps: this.steps, opened, scroll: scrollY } satisfies View, '');
  }

  /** From the form to the address. */
  private record(isTyping: boolean): void {
    clearTimeout(this.pause);
    const filled = [this.field, ...this.selects].filter(({ value }) => value !== '');
    const address = new URL(location.pathname, location.href);
    for (const { name, value } of filled) address.searchParams.set(name, value);
    if (address.href === location.href) return;
    this.remember();
    history[isTyping && this.isTyping ? 'replaceState' : 'pushState'](null, '', address);
    this.isTyping = isTyping;
    this.search();
  }

  /** From the address to the form. */
  private restore(): void {
    const address = new URLSearchParams(location.search);
    this.isTyping = false;
    this.field.value = address.get('q') ?? '';
    for (const select of this.selects) {
      const value = address.get(select.name) ?? '';
      choose(select, value);
      if (value) this.child('details').open = true;
    }
    this.search(history.state as View | null);
  }

  private search(view: View | null = null): void {
    const turn = (this.latest += 1);
    this.steps = 0;
    this.attempt(turn, async () => {
      const address = new URLSearchParams(location.search);
      const typed = address.get('q')?.trim() ?? '';
      this.offerShortcut(typed);
      const query = parseQuery(typed);
      if (query.length === 0) {
        this.list.replaceChildren();
        return typed && QUERY_ADVICE;
      }
      const order = ORDERS.find((name) => name === address.get('order')) ?? 'relevance';
      const filters = filtersIn(address);
      const isFiltered = Object.keys(filters).length > 0;
      const run = await SearchRun.start(typed, order, index.filtered(filters, order));
      const draw = () => {
        if (turn === this.latest) drawHits(this.list, run.hits, corrected(typed, run.corrections));
      };
      const step = async () => {
        if (turn === this.latest) await run.step(draw);
        if (turn !== this.latest) return '';
        this.steps += 1;
        if (run.hits.length === 0) this.list.replaceChildren();
        this.more.hidden = run.isDone;
        if (run.hits[0]?.kind === 'session') this.shortcut.hidden = true;
        if (run.hits.length === 0 && run.isDone && !this.shortcut.hidden && !isFiltered)
          return 'No message mentions it.';
        return `${describeCorrections(run.corrections)} ${summary(run.hits.length, run.isDone, isFiltered)}`.trim();
      };
      this.more.onclick = () => this.attempt(turn, step, true);
      let line = await step();
      while (view && this.steps < view.steps && turn === this.latest) line = await step();
      if (!view || turn !== this.latest) return line;
      this.status.value = line;
      for (const id of view.opened) document.getElementById(id)?.setAttribute('open', '');
      scrollTo(0, view.scroll);
      return line;
    });
  }

  private offerShortcut(typed: string): void {
    const shortcut = shortcutFor(typed);
    this.shortcut.hidden = !shortcut;
    if (!shortcut) return;
    this.shortcut.href = linkTo(shortcut.route);
    this.shortcut.textContent = shortcut.text;
  }

  /** Runs one piece of work, which gives the line to show when it is over. */
  private attempt(turn: number, work: () => Promise<string>, goesOn = false): void {
    if (goesOn && this.ariaBusy === 'true') return;
    this.ariaBusy = 'true';
    if (!goesOn) this.more.hidden = true;
    let hasFailed = false;
    void work()
      .catch(() => {
        hasFailed = true;
        // The last query's hits must not pass for this one's.
        if (!goesOn && turn === this.latest) this.list.replaceChildren();
        return 'The search index could not be loaded. Check the connection, and reload the page.';
      })
      .then((line) => {
        if (turn !== this.latest) return;
        this.status.value = line;
        this.ariaBusy = 'false';
        // A list that ends in view cannot be scrolled any further.
        if (!hasFailed && this.list.hasChildNodes())
          requestAnimationFrame(() => this.goOnWithin(1));
      });
  }

  private moveFocus(event: KeyboardEvent): void {
    const way = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!way || event.isComposing) return;
    const stops = [
      this.field,
      ...this.list.querySelectorAll<HTMLElement>('li > .hit, summary, [open] > .hit'),
      this.more,
    ];
    const at = stops.findIndex((stop) => stop === event.target);
    if (at === -1) return;
    event.preventDefault();
    stops[at + way]?.focus();
  }
}

function summary(total: number, isDone: boolean, isFiltered: boolean): string {
  if (total > 0)
    return `${plural(total, 'match', 'matches')}${isDone ? '' : ', and more as you scroll'}`;
  if (!isDone) return 'No match so far. Ask for more results, or add a rarer word.';
  return `Nothing found. Try other words${isFiltered ? ', or fewer filters' : ''}.`;
}

const HASH = /^(?=.*\d)[\da-f]{7,64}$/i;
const FILE_NAME = /^(?!.*:\/\/)\S*(?:\.[a-z]\w*|[\\/]\S+[\\/]\S+)$/i;

/** Commits and files have lists of their own, which say more about one than its mentions do. */
function shortcutFor(typed: string): { route: string; text: string } | undefined {
  const query = `?${new URLSearchParams({ q: typed }).toString()}`;
  if (HASH.test(typed))
    return { route: routes.commits() + query, text: `Look for the commit ${typed}` };
  if (FILE_NAME.test(pastedPath(typed)))
    return { route: routes.files() + query, text: `Look for the history of the file ${typed}` };
  return undefined;
}

// This starts a search at once, so it comes after every constant.
customElements.define('archive-search', ArchiveSearch);
