import type { Backlink } from '../../archive/context.ts';
import { routes } from '../../model/routes.ts';
import { tagKey, tagSpellings } from '../../model/tags.ts';
import type { Facets } from '../../search/entry.ts';
import type { Row } from '../../search/rows.ts';
import { append, compare, groupBy } from '../../util/collections.ts';
import { dayOf } from '../../util/days.ts';
import { formatDate } from '../../util/format.ts';
import { slugWithHash } from '../../util/ids.ts';
import type { Picture, SlotContent } from '../notes/link.ts';
import { listOutputs, paged } from './lists.ts';
import type { Output, PageBase, RedirectPage } from './types.ts';

/** A published note, as the home page, the feed and the search filters know it. */
export interface ListedNote {
  route: string;
  title: string;
  description: string | undefined;
  /** An ISO time. */
  date: string | undefined;
  author: string | undefined;
  /** Its tags as it spells them. The facets spell each as the whole site does. */
  typedTags: string[];
  facets: Facets;
}

export interface NotePage extends PageBase, ListedNote {
  kind: 'note';
  /** The description came from the frontmatter, not from the note's opening. */
  hasOwnDescription: boolean;
  titleId: string | undefined;
  /** Sanitised HTML, or MDX for Astro's content collection. Both hold slots for citations. */
  body: { html: string } | { mdx: string };
  slotContents: SlotContent[];
  /** What the note's relative addresses lead to. */
  pictures: [address: string, picture: Picture][];
  links: [address: string, route: string][];
  /** Links that lead nowhere, and embeds of notes that are not published. */
  omitted: string[];
  citedBy: Backlink['note'][];
}

function rowOf({ route, title, description, date, author, facets }: ListedNote): Row {
  return {
    href: route,
    title,
    excerpt: description,
    marks: facets.tag ?? [],
    facts: [date && formatDate(date), author].filter((fact) => fact !== undefined),
    day: date && dayOf(date),
    facets,
  };
}

const pagesOfTag = (tag: string) => routes.noteTag(slugWithHash(tag));

/** Each spelling of a tag has an address, and those that the site does not use lead to the tag. */
function tagRedirects(notes: ListedNote[]): RedirectPage[] {
  const spellings = tagSpellings(notes.flatMap(({ facets }) => facets.tag ?? []));
  const uses = notes.flatMap(({ typedTags }) => typedTags);
  return [...groupBy(uses, (typed) => typed)].flatMap(([typed, own]) => {
    const tag = spellings.get(tagKey(typed)) ?? typed;
    if (tag === typed) return [];
    const page = { kind: 'redirect' as const, title: `Notes tagged “${tag}”` };
    return paged(own, pagesOfTag(typed)).map(({ route }) => ({
      ...page,
      route,
      target: pagesOfTag(tag)(),
    }));
  });
}

/** The index, and a page for each tag. */
export function noteListOutputs(notes: ListedNote[]): Output[] {
  const words = {
    noun: 'note',
    section: routes.notes(),
    wordsLabel: 'Title or description',
    emptyState:
      'There are no notes yet. Save a Markdown file in the notes folder, `content/notes/` by default, and build again.',
  };
  const tagged = new Map<string, Row[]>();
  for (const note of notes)
    for (const tag of note.facets.tag ?? []) append(tagged, tag, rowOf(note));
  return [
    ...listOutputs(notes.map(rowOf), {
      ...words,
      title: 'Notes',
      routeOf: routes.notes,
      facets: ['tag', 'author'],
    }),
    ...[...tagged]
      .sort(([a], [b]) => compare(a, b))
      .flatMap(([tag, rows]) =>
        listOutputs(rows, {
          ...words,
          title: `Notes tagged “${tag}”`,
          routeOf: pagesOfTag(tag),
          facets: ['author'],
          related: [{ title: 'All notes', route: routes.notes() }],
        }),
      ),
    ...tagRedirects(notes).map((redirect) => ({ pages: [redirect] })),
  ];
}
