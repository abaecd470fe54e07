// What a session's page offers to take away. The site has one Markdown file for a session, and the
// browser cuts each variant out of it, so that the variants cost no files and few bytes.

/** Text of the variant's own, or the start and the length of a stretch of the file. */
export type Piece = string | [start: number, length: number];

export type Variant = 'everything' | 'conversation';

export interface Variants extends Record<Variant, Piece[]> {
  /** The length of the file that the pieces were cut from. */
  length: number;
}

export interface Downloads {
  /** As JSON, or the route of a file with that where it would weigh on the page. */
  variants: string;
  handOff: string;
}

/** Stands for where the site is hosted, which only the browser knows for certain. */
export const READERS_ORIGIN = 'https://reader.invalid';

/** A shorter paragraph takes less room than a piece that points to it. */
const SHORTEST_STRETCH = 16;

function paragraphsOf(text: string): string[] {
  return text.split('\n\n').map((part, at) => (at === 0 ? part : `\n\n${part}`));
}

/** Gives a function that describes a text by the paragraphs that it shares with `file`. */
export function cutter(file: string): (variant: string) => Piece[] {
  const starts = new Map<string, number>();
  let offset = 0;
  for (const paragraph of paragraphsOf(file)) {
    if (paragraph.length >= SHORTEST_STRETCH) starts.set(paragraph, offset);
    offset += paragraph.length;
  }
  return (variant) => {
    const pieces: Piece[] = [];
    for (const paragraph of paragraphsOf(variant)) {
      const [last, start] = [pieces.at(-1), starts.get(paragraph)];
      if (Array.isArray(last) && file.startsWith(paragraph, last[0] + last[1]))
        last[1] += paragraph.length;
      else pieces.push(start === undefined ? paragraph : [start, paragraph.length]);
    }
    return pieces;
  };
}

/** `own` rewrites only the variant's own text, since the file may quote `READERS_ORIGIN`. */
export function assemble(file: string, pieces: Piece[], own: (text: string) => string): string {
  return pieces
    .map((piece) =>
      typeof piece === 'string' ? own(piece) : file.slice(piece[0], piece[0] + piece[1]),
    )
    .join('');
}

/** The size of a hand-off: the least that can be asked for, and the default. */
export const BRIEF_BYTES = { least: 1000, usual: 12_000 };
