import type { Citation } from './cite-dialog.ts';
import './copy.ts';
import { make, tell } from './dom.ts';

/** Most readers cite nothing, so the code that writes Markdown is fetched at the first click. */
function citeOnClick(button: HTMLElement, citationOf: () => Citation): void {
  button.addEventListener('click', () => {
    import('./cite-dialog.ts').then(
      ({ showCitation }) => showCitation(citationOf()),
      () => tell(button, 'Reload to cite'),
    );
  });
}

function messageCitation(
  message: HTMLElement,
  { session, title = '', assistant }: DOMStringMap,
): Citation {
  const turn = [...document.querySelectorAll('.prompt, .reply:has(> .speaker)')].findLast(
    (other) =>
      other === message ||
      other.compareDocumentPosition(message) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  const speaker =
    turn === message || turn?.matches('.reply:not(.message)')
      ? turn.querySelector('h2, .speaker')?.textContent
      : assistant;
  return {
    target: `session:${session ?? ''}#${message.id.slice('m-'.length)}`,
    title,
    address: `${location.pathname}#${message.id}`,
    source: message,
    credit: message.matches('.notice') ? undefined : (speaker ?? undefined),
  };
}

customElements.define(
  'cite-button',
  class extends HTMLElement {
    connectedCallback(): void {
      const { target = '', title = '', quotes = '' } = this.dataset;
      const button = this.querySelector('button');
      const address = location.pathname;
      if (button)
        citeOnClick(button, () => ({
          target,
          title,
          address,
          source: document.querySelector(quotes),
        }));
    }
  },
);

// Messages get their buttons here, so that the page need not carry them.
const conversation = document.querySelector<HTMLElement>('session-text');
for (const link of conversation?.querySelectorAll('.permalink, .timestamp') ?? []) {
  const message = link.closest<HTMLElement>('[id^=m-]');
  if (!message || !conversation) continue;
  const button = make('button', { className: 'cite' }, 'Cite');
  citeOnClick(button, () => messageCitation(message, conversation.dataset));
  link.after(button);
}
