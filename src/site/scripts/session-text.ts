// Opening a message's link: unfold it, scroll to it and mark it, on whichever page it lies.
import { tellIfMissing } from './missing-target.ts';

function reveal(message: HTMLElement): void {
  for (let fold: Element | null = message; fold; fold = fold.parentElement) {
    if (fold instanceof HTMLDetailsElement) fold.open = true;
  }
  message.querySelector(':scope > .more')?.setAttribute('open', '');
  message.scrollIntoView();
}

customElements.define(
  'session-text',
  class extends HTMLElement {
    connectedCallback(): void {
      const arrive = () => void this.arrive();
      addEventListener('hashchange', arrive);
      // A link to the current hash fires no event, though the reader may have folded its message since.
      document.addEventListener('click', ({ target }) => {
        if (target instanceof Element && target.closest('a')?.href === location.href) arrive();
      });
      arrive();
    }

    private async arrive(): Promise<void> {
      const anchor = location.hash.slice(1);
      tellIfMissing(false);
      if (!anchor.startsWith('m-')) return;
      const message = document.getElementById(anchor);
      if (message) {
        if (message.matches('.alias'))
          location.replace(`#${message.dataset.of ?? message.parentElement?.id ?? ''}`);
        else reveal(message);
        return;
      }
      const { home } = this.dataset;
      const index = home ? await fetch(`${home}anchors.json`) : undefined;
      const pages = ((await index?.json()) ?? {}) as Record<string, string[]>;
      // The reader may have followed another link while that was fetched.
      if (location.hash !== `#${anchor}`) return;
      // An anchor may be shortened, as in a citation, while it names one message.
      const ids = [...document.querySelectorAll('[id]')].map(({ id }) => id);
      const named = [...ids, ...Object.values(pages).flat()].filter((id) => id.startsWith(anchor));
      const id = new Set(named).size === 1 ? (named[0] ?? '') : anchor;
      const page = Object.keys(pages).find((route) => pages[route]?.includes(id));
      if (page !== undefined) location.replace(`${home ?? ''}${page}${location.search}#${id}`);
      else if (id !== anchor) location.replace(`#${id}`);
      else tellIfMissing('message');
    }
  },
);
