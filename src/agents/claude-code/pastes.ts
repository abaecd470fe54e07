// Claude Code wraps each paste in tags, which can stand anywhere in what a person typed.
import type { Prompt } from '../../model/transcript.ts';
import { countLines, unixLines } from '../../util/text.ts';

/** A tag that a person only quotes has no line break after it. */
const OPENING = /<pasted_content( id="[\w-]{1,40}")?>\r?\n/g;
const LONG_PASTE = { lines: 12, characters: 1000 };

/** Typed text without those tags. A long paste is a piece of its own. */
export function withPastes(tagged: string): Pick<Prompt, 'text' | 'pieces'> {
  const found: NonNullable<Prompt['pieces']> = [];
  let at = 0;
  for (const { 0: opening, 1: id = '', index } of tagged.matchAll(OPENING)) {
    if (index < at) continue;
    // The closing tag repeats the id, so a paste may itself hold such tags.
    const closing = [`</pasted_content${id}>`, '</pasted_content>'].find((tag) =>
      tagged.includes(tag, index),
    );
    if (closing === undefined) break;
    const end = tagged.indexOf(closing, index);
    const text = unixLines(tagged.slice(index + opening.length, end)).replace(/\n{1,2}$/, '');
    const isLong = text.length > LONG_PASTE.characters || countLines(text) > LONG_PASTE.lines;
    found.push(
      { text: tagged.slice(at, index).trim(), isPasted: false },
      { text, isPasted: isLong },
    );
    at = end + closing.length;
  }
  if (at === 0) return { text: tagged };
  found.push({ text: tagged.slice(at).trim(), isPasted: false });
  const pieces = found.filter(({ text }) => text.trim() !== '');
  const text = unixLines(pieces.map((piece) => piece.text).join('\n\n'));
  return { text, pieces: pieces.some(({ isPasted }) => isPasted) ? pieces : undefined };
}
