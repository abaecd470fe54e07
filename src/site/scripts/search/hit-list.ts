// Draws hits. Users' text only ever becomes text nodes.
import { markedHref, type Subject } from '../../../emit/search/entry.ts';
import { bySubject, type Hit } from '../../../emit/search/hits.ts';
import { formatDate, plural } from '../../../model/format.ts';
import { withBase } from '../../../model/routes.ts';

/** A session's further hits are folded, so that one session cannot fill the page. */
const SHOWN_PER_GROUP = 3;

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function facts(...values: (string | null | undefined)[]): HTMLElement {
  const spans = values.flatMap((value) => (value ? element('span', {}, value) : []));
  return element('p', { className: 'facts' }, ...spans);
}

export class HitList {
  private readonly groups = new Map<string, { item: HTMLElement; size: number }>();

  constructor(
    private readonly list: HTMLElement,
    private readonly base: string,
    private readonly typed: string,
  ) {}

  get sizes(): number[] {
    return [...this.groups.values()].map(({ size }) => size);
  }

  /** What is already drawn stays where it is. */
  add(hits: Hit[]): void {
    for (const [subject, own] of bySubject(hits)) {
      const group = this.groups.get(subject.href) ?? { item: this.heading(subject), size: 0 };
      this.groups.set(subject.href, group);
      for (const hit of own) {
        group.size += 1;
        const folded = group.size - SHOWN_PER_GROUP;
        (folded > 0 ? this.fold(group.item, folded) : group.item).append(this.link(hit));
      }
    }
  }

  private heading({ href, title, author, directory }: Subject): HTMLElement {
    const link = element('a', { className: 'title', href: withBase(this.base, href) }, title);
    return this.list.appendChild(
      element('li', {}, element('h2', {}, link), facts(author, directory)),
    );
  }

  private fold(item: HTMLElement, size: number): HTMLElement {
    const fold =
      item.querySelector('details') ??
      item.appendChild(element('details', {}, element('summary', {})));
    fold.firstElementChild?.replaceChildren(plural(size, 'more match', 'more matches'));
    return fold;
  }

  private link({ href, label, time, excerpt }: Hit): HTMLElement {
    const pieces = excerpt.map(({ text, isMarked }) =>
      isMarked ? element('mark', {}, text) : text,
    );
    return element(
      'a',
      { className: 'hit', href: markedHref(withBase(this.base, href), this.typed) },
      facts(label, time && formatDate(time)),
      element('p', {}, ...pieces),
    );
  }
}
