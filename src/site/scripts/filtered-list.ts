import { facetValue } from '../../search/entry.ts';
import { filterRows, findPath, type FoundRows, type Row } from '../../search/rows.ts';
import { formatNumber, plural } from '../../util/format.ts';
import { choose } from './choice.ts';
import { linkTo, make } from './dom.ts';

const ROWS_AT_ONCE = 100;

/** As components/Rows.astro. */
function rowElement({
  href,
  title,
  excerpt,
  ending,
  marks = [],
  links = [],
  facts,
}: Row): HTMLElement {
  return make(
    'li',
    {},
    make('a', { className: 'title', href: linkTo(href) }, title),
    excerpt ? make('p', { className: 'excerpt' }, excerpt) : '',
    ending ? make('p', { className: 'ending' }, ending) : '',
    make(
      'p',
      { className: 'facts' },
      ...marks.map((mark) => make('span', { className: 'tag' }, mark)),
      ...facts.map((fact) => make('span', {}, fact)),
      ...links.map((link) =>
        make(
          'span',
          {},
          make('a', { href: link.href.startsWith('/') ? linkTo(link.href) : link.href }, link.text),
        ),
      ),
    ),
  );
}

/** A JSON file that is fetched once, or again after a failure. */
class LazyFile<T> {
  isLoaded = false;
  private content: Promise<T> | undefined;

  constructor(private readonly address: string) {}

  load(): Promise<T> {
    return (this.content ??= this.fetch());
  }

  /** A failure is reported when the file is needed. */
  prefetch(): void {
    this.load().catch(() => undefined);
  }

  private async fetch(): Promise<T> {
    try {
      const content = (await (await fetch(this.address)).json()) as T;
      this.isLoaded = true;
      return content;
    } catch (error) {
      this.content = undefined;
      throw error;
    }
  }
}

customElements.define(
  'filtered-list',
  class extends HTMLElement {
    private readonly fields = [
      ...this.querySelectorAll<HTMLInputElement | HTMLSelectElement>('[name]'),
    ];
    private readonly results = make('div', {});
    private isTyping = false;
    /** Counts calls of `show`, so that one that waited gives way to a later one. */
    private showings = 0;
    private readonly status = this.querySelector('[role=status]');
    private readonly total = this.status?.textContent ?? '';
    private readonly rows = new LazyFile<Row[]>(this.dataset.rows ?? '');
    private readonly words = this.dataset.words
      ? new LazyFile<Record<string, string>>(this.dataset.words)
      : undefined;

    connectedCallback(): void {
      if (!this.dataset.rows) return;
      this.append(this.results);
      this.addEventListener('submit', (event) => event.preventDefault());
      this.addEventListener('input', ({ target }) =>
        this.change(target instanceof HTMLInputElement && target.type === 'search'),
      );
      this.addEventListener('reset', () => setTimeout(() => this.change(false)));
      // The rows are fetched as the reader reaches for a filter.
      for (const type of ['focusin', 'pointerover'])
        this.querySelector('form')?.addEventListener(type, () => this.rows.prefetch());
      this.querySelector('[name=q]')?.addEventListener('focus', () => this.words?.prefetch());
      addEventListener('popstate', () => this.restore());
      this.restore();
    }

    private filters(): [string, string][] {
      return this.fields
        .filter(({ value }) => value.trim() !== '')
        .map(({ name, value }) => [name, value]);
    }

    private restore(): void {
      this.isTyping = false;
      for (const field of this.fields) {
        const typed = new URLSearchParams(location.search).get(field.name) ?? '';
        field.value = typed;
        if (field.value === typed) continue;
        const value = facetValue(field.name, typed);
        if (field instanceof HTMLSelectElement) choose(field, value);
        else field.value = value;
      }
      if (this.showings > 0 || this.filters().length > 0) void this.show();
    }

    /** Typing refines one step of the history; any other choice is a step of its own. */
    private change(isTyped: boolean): void {
      const query = new URLSearchParams(this.filters()).toString();
      history[isTyped && this.isTyping ? 'replaceState' : 'pushState'](
        null,
        '',
        query ? `?${query}` : location.pathname,
      );
      this.isTyping = isTyped;
      void this.show();
    }

    private async show(): Promise<void> {
      const filters = this.filters();
      const isFiltered = filters.length > 0;
      const showing = ++this.showings;
      const wordsFile = filters.some(([name]) => name === 'q') ? this.words : undefined;
      // The unfiltered rows would pass for the answer.
      if (isFiltered && [this.rows, wordsFile].some((file) => file?.isLoaded === false))
        this.announce('Loading…', true);

      const loaded = isFiltered
        ? await Promise.all([this.rows.load(), wordsFile?.load()]).catch(() => undefined)
        : undefined;
      if (showing !== this.showings) return;
      if (!loaded) {
        const failure = 'The list could not be loaded, so it is not filtered.';
        this.announce(isFiltered ? failure : this.total, false);
        return;
      }

      const [all, words] = loaded;
      if (words) for (const row of all) row.words = words[row.href];
      const { rows, ending }: FoundRows =
        'paths' in this.dataset
          ? findPath(all, new Map(filters).get('q') ?? '')
          : { rows: filterRows(all, filters) };
      const count = `${formatNumber(rows.length)} of ${plural(all.length, this.dataset.noun ?? '')}`;
      this.announce(
        ending ? `${count}. None has that whole path, so this lists what ends in ${ending}` : count,
        true,
      );
      this.list(rows);
    }

    /** Sets the status, over no rows or else over the page's own. */
    private announce(status: string, isFiltered: boolean): void {
      this.status?.replaceChildren(status);
      this.querySelector('.unfiltered')?.toggleAttribute('hidden', isFiltered);
      this.results.replaceChildren();
    }

    private list(rows: Row[]): void {
      if (rows.length === 0) {
        this.results.append(
          make('p', { className: 'empty' }, 'Nothing matches. Loosen or clear a filter.'),
        );
        return;
      }
      const list = make('ul', { className: 'rows' });
      const more = make('button', {}, 'Show more');
      const extend = (length: number) => {
        const shown = list.children.length;
        list.append(...rows.slice(shown, length).map(rowElement));
        more.hidden = list.children.length === rows.length;
        if (shown > 0) list.children[shown]?.querySelector('a')?.focus();
      };
      more.addEventListener('click', () => {
        extend(list.children.length + ROWS_AT_ONCE);
        // So that Back returns to as long a list.
        history.replaceState(list.children.length, '');
      });
      extend(Number(history.state) || ROWS_AT_ONCE);
      this.results.append(list, more);
    }
  },
);
