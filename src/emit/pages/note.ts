import type { Backlink } from '../../archive/context.ts';
import { routes } from '../../model/routes.ts';
import type { Facets } from '../../search/entry.ts';
import type { Row } from '../../search/rows.ts';
import { compare, groupBy } from '../../util/collections.ts';
import { formatDate } from '../../util/format.ts';
import { slugWithHash } from '../../util/ids.ts';
import type { SlotContent, Picture } from '../notes/resolve.ts';
import { listOutputs } from './lists.ts';
import type { Output, PageBase } from './types.ts';

/** A published note, as the home page, the feed and the search filters know it. */
export interface ListedNote {
  route: string;
  title: string;
  description: string | undefined;
  /** An ISO time. */
  date: string | undefined;
  author: string | undefined;
  facets: Facets;
}

export interface NotePage extends PageBase, ListedNote {
  kind: 'note';
  /** Its description was written for it, not taken from its opening. */
  hasOwnDescription: boolean;
  titleId: string | undefined;
  /** Sanitised HTML, or the MDX of its entry in the content collection. Either has slots. */
  body: { html: string } | { mdx: string };
  slotContents: SlotContent[];
  /** What the note's relative addresses lead to. */
  pictures: [address: string, picture: Picture][];
  links: [address: string, route: string][];
  citedBy: Backlink['note'][];
}

function rowOf({ route, title, description, date, author, facets }: ListedNote): Row {
  return {
    href: route,
    title,
    excerpt: description,
    marks: facets.tag ?? [],
    facts: [date && formatDate(date), author].filter((fact) => fact !== undefined),
    day: date?.slice(0, 10),
    facets,
  };
}

/** The index, and a page for each tag. */
export function noteListOutputs(notes: ListedNote[]): Output[] {
  const words = {
    noun: 'note',
    section: routes.notes(),
    wordsLabel: 'Title or description',
    emptyState: 'There are no notes yet. Save a Markdown file in content/notes/ and build again.',
  };
  const tagged = groupBy(
    notes.flatMap((note) => note.facets.tag?.map((tag) => ({ tag, note })) ?? []),
    ({ tag }) => tag,
  );
  return [
    ...listOutputs(notes.map(rowOf), {
      ...words,
      title: 'Notes',
      routeOf: routes.notes,
      facets: ['tag', 'author'],
    }),
    ...[...tagged]
      .sort(([a], [b]) => compare(a, b))
      .flatMap(([tag, members]) =>
        listOutputs(
          members.map(({ note }) => rowOf(note)),
          {
            ...words,
            title: `Notes tagged “${tag}”`,
            routeOf: (page) => routes.noteTag(slugWithHash(tag))(page),
            facets: ['author'],
            related: [{ title: 'All notes', route: routes.notes() }],
          },
        ),
      ),
  ];
}
