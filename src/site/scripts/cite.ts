import './copy.ts';
import { make } from './dom.ts';

interface Citation {
  /** What goes between a wikilink's brackets. */
  target: string;
  title: string;
  address: string;
  source: HTMLElement | null;
  /** Who spoke, and when. */
  credit?: string;
}

function literal(text: string): string {
  return text.replace(/[\\`*_[\]<]/g, '\\$&');
}

/** What the reader selected in it, or else all of it, without our own buttons. */
function quotedText(source: HTMLElement | null): string {
  const selection = getSelection();
  if (selection && !selection.isCollapsed && source?.contains(selection.anchorNode))
    return selection.toString();
  source?.classList.add('quoting');
  const text = source?.innerText ?? '';
  source?.classList.remove('quoting');
  return text;
}

function cite({ target, title, address, source, credit }: Citation): void {
  const link = `[${literal(title)}](${new URL(address, location.href).href.replace(/[()]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)})`;
  const lines = [
    ...literal(quotedText(source).trim()).split('\n'),
    '',
    `— ${credit ? `${literal(credit)}, in ` : ''}${link}`,
  ];
  const forms: Record<string, string> = {
    wikilink: `[[${target}]]`,
    link,
    quotation: lines.map((line) => `> ${line}`.trimEnd()).join('\n'),
  };
  const dialog = document.querySelector<HTMLDialogElement>('cite-dialog dialog');
  for (const box of dialog?.querySelectorAll('pre') ?? [])
    box.textContent = forms[box.dataset.form ?? ''] ?? '';
  dialog?.showModal();
}

function citeMessage(message: HTMLElement, { session, title = '', assistant }: DOMStringMap): void {
  const turn = [...document.querySelectorAll('.prompt, .reply:has(> .speaker)')].findLast(
    (other) =>
      other === message ||
      other.compareDocumentPosition(message) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  const speaker =
    turn === message || turn?.matches('.reply:not(.message)')
      ? turn.querySelector('h2, .speaker')?.textContent
      : assistant;
  cite({
    target: `session:${session ?? ''}#${message.id.slice('m-'.length)}`,
    title,
    address: `${location.pathname}#${message.id}`,
    source: message.querySelector<HTMLElement>(':scope > :is(.typed, .prose)') ?? message,
    credit: message.matches('.notice') ? undefined : (speaker ?? undefined),
  });
}

customElements.define(
  'cite-button',
  class extends HTMLElement {
    connectedCallback(): void {
      const { target = '', title = '', quotes = '' } = this.dataset;
      this.querySelector('button')?.addEventListener('click', () =>
        cite({ target, title, address: location.pathname, source: document.querySelector(quotes) }),
      );
    }
  },
);

// Messages get their buttons here, so that the page need not carry them.
const conversation = document.querySelector<HTMLElement>('session-text');
for (const link of conversation?.querySelectorAll('.permalink, .stamp') ?? []) {
  const message = link.closest<HTMLElement>('[id^=m-]');
  const onclick = () => message && conversation && citeMessage(message, conversation.dataset);
  link.after(make('button', { className: 'cite', onclick }, 'Cite'));
}
