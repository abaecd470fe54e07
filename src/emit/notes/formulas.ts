// Finds a note's formulas among its prices and shell variables.
import { matchesIn, type Span } from '../../util/edits.ts';
import { marksInProse } from './marks.ts';
import type { Source } from './source.ts';

const AMOUNT = String.raw`\d+(?:[.,]\d+)*[kKMB]?`;

/** Two prices, of which the second has its sign after it: `$6, 5$` or `$5 (or 4$)`. */
const TWO_PRICES = String.raw`${AMOUNT}(?:[,;] | \| |[,;.]? \(?[A-Za-z]{2}[A-Za-z ,()]{0,200} )${AMOUNT}\$`;

/** Pandoc's rule keeps out most prices. The last part keeps out `$HOME/$USER` and `"$a" "$b"`. */
const INLINE = String.raw`(?<!\$)\$(?![\s$]|${TWO_PRICES})(?:[^\\$\x60\n]|\\.)+(?<!\s)\$(?![\d{$])(?<!(?:[/:=,.|_"(-]| ')\$(?=\w))`;

const MATHS = new RegExp(
  [
    // An escaped character is matched only to pass over it.
    /\\[^]/.source,
    // Only a formula that starts its line may hold a blank one.
    /\$\$(?<=^[ \t>]*\$\$)(?!\$)(?:[^$`]|\$(?!\$))+\$\$(?!\$)/.source,
    /(?<!\$)\$\$(?!\$)(?:[^$`\n]|\n(?![ \t>]*\n))+\$\$(?!\$)/.source,
    INLINE,
  ].join('|'),
  'gm',
);

/** Each formula, with its dollar signs. */
export function formulasOf(source: Source): Span[] {
  const { text } = source;
  if (text.indexOf('$') === text.lastIndexOf('$')) return [];
  return matchesIn(marksInProse(source, '$'), { start: 0, end: text.length }, MATHS).filter(
    ({ start }) => text[start] === '$',
  );
}
