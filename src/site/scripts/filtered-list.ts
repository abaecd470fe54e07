import { filterRows, type Row } from '../../search/rows.ts';
import { formatNumber, plural } from '../../util/format.ts';
import { linkTo, make } from './dom.ts';

const ROWS_AT_ONCE = 100;

/** As components/Rows.astro. */
function rowElement({ href, title, excerpt, marks = [], facts }: Row): HTMLElement {
  return make(
    'li',
    {},
    make('a', { className: 'title', href: linkTo(href) }, title),
    excerpt ? make('p', { className: 'excerpt' }, excerpt) : '',
    make(
      'p',
      { className: 'facts' },
      ...marks.map((mark) => make('span', { className: 'tag' }, mark)),
      ...facts.map((fact) => make('span', {}, fact)),
    ),
  );
}

customElements.define(
  'filtered-list',
  class extends HTMLElement {
    private readonly fields = [
      ...this.querySelectorAll<HTMLInputElement | HTMLSelectElement>('[name]'),
    ];
    private readonly results = make('div', {});
    private isTyping = false;
    private rows: Promise<Row[]> | undefined;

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
        this.querySelector('form')?.addEventListener(type, () => void this.load());
      addEventListener('popstate', () => this.restore());
      this.restore();
    }

    private load(): Promise<Row[]> {
      return (this.rows ??= fetch(this.dataset.rows ?? '').then(
        (response) => response.json() as Promise<Row[]>,
      ));
    }

    private filters(): [string, string][] {
      return this.fields
        .filter(({ value }) => value.trim() !== '')
        .map(({ name, value }) => [name, value]);
    }

    private restore(): void {
      this.isTyping = false;
      for (const field of this.fields) {
        const value = new URLSearchParams(location.search).get(field.name) ?? '';
        field.value = value;
        // A link may name a value that is not on offer. It must still filter, and show that it does.
        if (field.value !== value && field instanceof HTMLSelectElement)
          field.add(new Option(value, value, false, true));
      }
      if (this.rows ?? this.filters().length > 0) void this.show();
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
      const status = this.querySelector('[role=status]');
      const rows = await this.load().catch(() => (this.rows = undefined));
      if (!rows)
        return status?.replaceChildren('The list could not be loaded, so it is not filtered.');
      const filters = this.filters();
      const found = filterRows(rows, filters);
      const total = plural(rows.length, this.dataset.noun ?? '');
      status?.replaceChildren(
        filters.length > 0 ? `${formatNumber(found.length)} of ${total}` : total,
      );
      this.querySelector('.unfiltered')?.toggleAttribute('hidden', filters.length > 0);
      this.results.replaceChildren();
      if (filters.length > 0) this.list(found);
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
