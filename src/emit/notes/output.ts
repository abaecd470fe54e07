import type { Nodes } from 'hast';
import { hastToHtml } from 'satteri';
import type { Backlink } from '../../archive/context.ts';
import type { Passage } from '../../search/entry.ts';
import { searchRecords, type SearchRecord } from '../../search/records.ts';
import { shorten } from '../../util/text.ts';
import type { ListedNote, NotePage } from '../pages/note.ts';
import type { Output } from '../pages/types.ts';
import type { LinkedNote } from './link.ts';
import { CALLOUT, shownText, SLOT } from './tree.ts';

/** A node's own words, for search. Quoted messages are left out: their sessions index them. */
function wordsOf({ slotContents }: LinkedNote, node: Nodes): string {
  const words = shownText(node).replace(SLOT, (_, index: string) => {
    const slotContent = slotContents[Number(index)];
    return slotContent?.kind === 'words' ? slotContent.text : '';
  });
  return words.replace(new RegExp(CALLOUT, 'gmu'), '').replace(/\s+/g, ' ').trim();
}

export function listed(linked: LinkedNote): ListedNote {
  const { route, title, description, date, author, tags: typedTags = [], tree } = linked.note;
  const opening = tree.children.find(
    (child) => child.type === 'element' && child.tagName === 'p' && wordsOf(linked, child) !== '',
  );
  return {
    route,
    title,
    description: description ?? (opening && shorten(wordsOf(linked, opening), 200)),
    date,
    author,
    typedTags,
    facets: { kind: ['note'], tag: linked.tags, author: author ? [author] : [] },
  };
}

/** The passages to index: one for the title, and one for each section. */
function passagesOf(linked: LinkedNote): Passage[] {
  const { route, title, description = '', date: time, tree } = linked.note;
  let section = { href: route, label: 'Note', time, text: description };
  const passages = [{ href: route, label: 'Title', time, text: title }, section];
  for (const child of tree.children) {
    if (child.type === 'element' && /^h\d$/.test(child.tagName)) {
      section = { ...section, href: `${route}#${String(child.properties.id)}`, text: '' };
      passages.push(section);
    }
    const words = wordsOf(linked, child);
    if (words) section.text += section.text ? `\n${words}` : words;
  }
  return passages.filter(({ text }) => text !== '');
}

export function noteRecords(linked: LinkedNote): SearchRecord[] {
  const { route: href, title, author } = linked.note;
  const subject = { href, title, author, kind: 'note' as const };
  return searchRecords({ subject, passages: passagesOf(linked) }, listed(linked).facets);
}

export function noteOutput(linked: LinkedNote, citedBy: Backlink['note'][]): Output {
  const { note, slotContents, pictures, routes, omitted } = linked;
  const page: NotePage = {
    kind: 'note',
    ...listed(linked),
    hasOwnDescription: note.description !== undefined,
    titleId: note.titleId,
    body: note.source.isMdx ? { mdx: note.source.text } : { html: hastToHtml(note.tree) },
    slotContents,
    pictures: [...pictures],
    links: [...routes],
    omitted: [...omitted],
    citedBy,
  };
  return { pages: [page], search: noteRecords(linked) };
}
