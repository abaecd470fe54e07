import { onKey } from './dom.ts';

const STORAGE_KEY = 'stemma-depth';

/** A browser may refuse storage. The switch then works, but is not remembered. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

customElements.define(
  'depth-switch',
  class extends HTMLElement {
    private readonly choices = [...this.querySelectorAll('input')];
    private readonly folds = [
      ...document.querySelectorAll<HTMLDetailsElement>('session-text details'),
    ];
    private readonly openAtFirst = new Set(this.folds.filter((fold) => fold.open));

    connectedCallback(): void {
      this.apply(this.choices.find(({ value }) => value === storage()?.getItem(STORAGE_KEY)));
      this.addEventListener('change', () =>
        this.choose(this.choices.find(({ checked }) => checked)),
      );
      onKey('d', () => {
        const current = this.choices.findIndex(({ checked }) => checked);
        this.choose(this.choices[(current + 1) % this.choices.length]);
      });
    }

    /** Keeps the reader's place while everything around it folds or unfolds. */
    private choose(choice: HTMLInputElement | undefined): void {
      const messages = [...document.querySelectorAll('session-text > :is(.prompt, .reply)')];
      const place =
        messages.find((message) => message.getBoundingClientRect().bottom > 0) ?? messages.at(-1);
      const top = place?.getBoundingClientRect().top ?? 0;
      this.apply(choice);
      if (place && scrollY > 0) scrollBy(0, place.getBoundingClientRect().top - top);
      storage()?.setItem(STORAGE_KEY, choice?.value ?? '');
    }

    private apply(choice: HTMLInputElement | undefined): void {
      if (!choice) return;
      choice.checked = true;
      document.documentElement.dataset.depth = choice.value;
      for (const fold of this.folds)
        fold.open = choice.value === 'everything' || this.openAtFirst.has(fold);
    }
  },
);
