// Draws hits. Users' text only ever becomes text nodes.
import { markedHref, type Subject } from '../../../search/entry.ts';
import { bySubject, LEADING_HITS, type Excerpt } from '../../../search/hits.ts';
import type { RankedHit } from '../../../search/run.ts';
import { setTimeZone } from '../../../util/days.ts';
import { formatDate, plural } from '../../../util/format.ts';
import { linkTo, make } from '../dom.ts';

function facts(...values: (string | null | undefined)[]): HTMLElement {
  const spans = values.flatMap((value) => (value ? make('span', {}, value) : []));
  return make('p', { className: 'facts' }, ...spans);
}

function heading({ href, title, author, directory }: Subject): HTMLElement[] {
  const link = make('a', { className: 'title', href: linkTo(href) }, title);
  return [make('h2', {}, link), facts(author, directory)];
}

/** A few words from the first match on, which tell a document's passages apart. */
function wordsAt(excerpt: Excerpt): string {
  const rest = excerpt.slice(excerpt.findIndex(({ isMarked }) => isMarked));
  return rest
    .map(({ text }) => text)
    .join('')
    .split(' ', 10)
    .join(' ')
    .slice(0, 120);
}

function hitLink(
  { href, label, time, excerpt, missing, subject }: RankedHit,
  typed: string,
): HTMLElement {
  const near = subject.kind && label !== 'Title' && label !== 'Path' ? wordsAt(excerpt) : undefined;
  const pieces = excerpt.map(({ text, isMarked }) => (isMarked ? make('mark', {}, text) : text));
  return make(
    'a',
    { className: 'hit', href: markedHref(linkTo(href), typed, near) },
    facts(
      label,
      time && formatDate(time),
      missing.length > 0 ? `without ${missing.join(', ')}` : null,
    ),
    make('p', {}, ...pieces),
  );
}

/** Draws the list afresh, keeping open what the reader opened, and their focus. */
export function drawHits(list: HTMLElement, hits: RankedHit[], typed: string): void {
  setTimeZone(document.documentElement.dataset.timeZone ?? 'UTC');
  const opened = new Set(
    [...list.querySelectorAll('details')].flatMap(({ open, id }) => (open ? id : [])),
  );
  const focused = list.querySelector('a:focus')?.getAttribute('href');
  const groups = bySubject(hits).map(([subject, own]) => {
    const links = own.map((hit) => hitLink(hit, typed));
    const folded = links.splice(LEADING_HITS);
    const id = `more-${subject.href}`;
    const summary = make('summary', {}, plural(folded.length, 'more match', 'more matches'));
    if (folded.length > 0)
      links.push(make('details', { id, open: opened.has(id) }, summary, ...folded));
    return make('li', {}, ...heading(subject), ...links);
  });
  list.replaceChildren(...groups);
  if (focused) list.querySelector<HTMLElement>(`a[href="${CSS.escape(focused)}"]`)?.focus();
}
