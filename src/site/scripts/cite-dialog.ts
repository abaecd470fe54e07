import { blockquote, linkMarkdown, literal, quotationOf } from './quotation.ts';

export interface Citation {
  /** What goes between a wikilink's brackets. */
  target: string;
  title: string;
  address: string;
  /** What is quoted. */
  source: Element | null;
  /** Who spoke. */
  credit?: string;
}

export function showCitation({ target, title, address, source, credit }: Citation): void {
  const link = linkMarkdown(literal(title), new URL(address, location.href).href);
  const attribution = `— ${credit ? `${literal(credit)}, in ` : ''}${link}`;
  const forms: Record<string, string> = {
    wikilink: `[[${target}]]`,
    link,
    quotation: blockquote(`${source ? quotationOf(source) : ''}\n\n${attribution}`),
  };
  const dialog = document.querySelector<HTMLDialogElement>('cite-dialog dialog');
  for (const box of dialog?.querySelectorAll('pre') ?? [])
    box.textContent = forms[box.dataset.form ?? ''] ?? '';
  dialog?.showModal();
}
