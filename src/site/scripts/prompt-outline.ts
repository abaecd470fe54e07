import { onKey } from './dom.ts';

/** A prompt counts as reached once it is this near the top of the window. */
const READING_LINE = 120;

function pageOf({ pathname }: { pathname: string }): number {
  return Number(/(?<!\/sessions|\/agents)\/(\d+)\/$/.exec(pathname)?.[1] ?? 1);
}

customElements.define(
  'prompt-outline',
  class extends HTMLElement {
    private readonly links = [...this.querySelectorAll('a')];
    private readonly list = this.querySelector('ol');
    private readonly here = this.links.flatMap((link) => {
      const prompt =
        link.pathname === location.pathname && document.getElementById(link.hash.slice(1));
      return prompt ? { link, prompt } : [];
    });
    private current: HTMLAnchorElement | undefined;

    connectedCallback(): void {
      addEventListener('scroll', () => this.follow(), { passive: true });
      addEventListener('hashchange', () => this.follow());
      this.list?.addEventListener('click', () =>
        this.querySelector('details')?.removeAttribute('open'),
      );
      onKey('j', () => this.step(1));
      onKey('k', () => this.step(-1));
      this.follow();
    }

    private follow(): void {
      // The last prompts of a page cannot scroll to its top, so there the one that was jumped to counts.
      const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
      const jumpedTo = this.here.find(
        ({ link, prompt }) =>
          isAtEnd && link.hash === location.hash && prompt.getBoundingClientRect().top >= 0,
      );
      const passed = this.here.findLast(
        ({ prompt }) =>
          !prompt.closest('details:not([open])') &&
          prompt.getBoundingClientRect().top <= READING_LINE,
      );
      // Above this page's first prompt, the reader is still in the previous page's last turn.
      const before = this.links.findLast((link) => pageOf(link) < pageOf(location));
      const opensWithPrompt = before && this.here[0]?.prompt.matches('session-text > h2 + *');
      this.mark(
        (jumpedTo ?? passed ?? (opensWithPrompt ? this.here[0] : undefined))?.link ?? before,
      );
    }

    private mark(link: HTMLAnchorElement | undefined): void {
      if (link === this.current) return;
      this.current?.removeAttribute('aria-current');
      this.current = link;
      link?.setAttribute('aria-current', 'true');
      if (link) this.list?.scrollTo({ top: link.offsetTop - this.list.clientHeight / 2 });
    }

    /** Whether the current turn's prompt has scrolled off the top, or is on an earlier page. */
    private isInsideTurn(): boolean {
      const shown = this.here.find(({ link }) => link === this.current);
      return shown ? shown.prompt.getBoundingClientRect().top < 0 : this.current !== undefined;
    }

    private step(direction: 1 | -1): void {
      if (direction === -1 && this.isInsideTurn()) {
        this.current?.click();
        return;
      }
      const at = this.current ? this.links.indexOf(this.current) : -1;
      const ahead =
        direction === 1 ? this.links.slice(at + 1) : this.links.slice(0, Math.max(at, 0)).reverse();
      const turnPage = document.querySelector<HTMLElement>(
        `.pager [rel=${direction === 1 ? 'next' : 'prev'}]`,
      );
      const next = ahead.find((link) => !link.closest('.folded'));
      (this.here.length === 0 ? turnPage : next)?.click();
    }
  },
);
