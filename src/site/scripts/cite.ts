import './copy.ts';
import { make } from './dom.ts';

interface Citation {
  /** What goes between a wikilink's brackets. */
  target: string;
  title: string;
  address: string;
  /** What is quoted. A prompt with a paste has several parts. */
  sources: HTMLElement[];
  /** Who spoke, and when. */
  credit?: string;
}

function literal(text: string): string {
  return text.replace(/[\\`*_[\]<]/g, '\\$&');
}

/** What the reader selected in it, or else all of it, without our own buttons. */
function quotedText(sources: HTMLElement[]): string {
  const selection = getSelection();
  if (
    selection &&
    !selection.isCollapsed &&
    sources.some((one) => one.contains(selection.anchorNode))
  )
    return selection.toString();
  const texts = sources.map((source) => {
    source.classList.add('quoting');
    // A folded paste is not laid out, so it has no `innerText`.
    const text = source.innerText || source.textContent;
    source.classList.remove('quoting');
    return text;
  });
  return texts.join('\n\n');
}

function cite({ target, title, address, sources, credit }: Citation): void {
  const link = `[${literal(title)}](${new URL(address, location.href).href.replace(/[()]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)})`;
  const lines = [
    ...literal(quotedText(sources).trim()).split('\n'),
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
  const said = message.querySelectorAll<HTMLElement>(
    ':scope > :is(.typed, .prose), :scope > .paste samp',
  );
  cite({
    target: `session:${session ?? ''}#${message.id.slice('m-'.length)}`,
    title,
    address: `${location.pathname}#${message.id}`,
    sources: said.length > 0 ? [...said] : [message],
    credit: message.matches('.notice') ? undefined : (speaker ?? undefined),
  });
}

customElements.define(
  'cite-button',
  class extends HTMLElement {
    connectedCallback(): void {
      const { target = '', title = '', quotes = '' } = this.dataset;
      this.querySelector('button')?.addEventListener('click', () =>
        cite({
          target,
          title,
          address: location.pathname,
          sources: [...document.querySelectorAll<HTMLElement>(quotes)].slice(0, 1),
        }),
      );
    }
  },
);

// Messages get their buttons here, so that the page need not carry them.
const conversation = document.querySelector<HTMLElement>('session-text');
for (const link of conversation?.querySelectorAll('.permalink, .timestamp') ?? []) {
  const message = link.closest<HTMLElement>('[id^=m-]');
  const onclick = () => message && conversation && citeMessage(message, conversation.dataset);
  link.after(make('button', { className: 'cite', onclick }, 'Cite'));
}
