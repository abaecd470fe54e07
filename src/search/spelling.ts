// What to look for when a typed word is nowhere in the archive. Runs in browsers too.
import { distance } from 'fastest-levenshtein';
import { keyOf } from './keys.ts';
import { LONGER_WORD, type Form } from './terms.ts';
import { isCommon } from './words.ts';

/** The words that may be corrected, and that may be offered as corrections. */
export const PLAIN_WORD = /^[a-z]{4,24}$/;

const MOST_COMPLETIONS = 5;
const SHORTEST_PART = 3;
const LETTERS_FOR_TWO_SLIPS = 9;

/** Two letters that changed places are one slip. */
function slipsBetween(typed: string, word: string): number {
  const edits = distance(typed, word);
  const letters = (text: string) => Array.from(text).sort().join('');
  return edits === 2 && letters(typed) === letters(word) ? 0.9 : edits;
}

/** `known` are the archive's words, the most frequent first. */
export function respell(typed: string, known: string[]): { forms: Form[]; correction?: string } {
  // A word that was begun may be longer than its stem, and then starts no key.
  const longer = known.filter((word) => word.startsWith(typed)).slice(0, MOST_COMPLETIONS);
  if (longer.length > 0)
    return { forms: longer.map((word) => ({ keys: [keyOf(word)], strength: LONGER_WORD })) };

  const allowed = typed.length < LETTERS_FOR_TWO_SLIPS ? 1 : 2;
  const near = known.filter((word) => Math.abs(word.length - typed.length) <= 3);
  // A filter may have hidden the word, which is then not misspelt.
  if (near.some((word) => keyOf(word) === keyOf(typed))) return { forms: [] };
  const [best] = near
    .map((word) => ({ word, slips: slipsBetween(typed, word) }))
    .filter(({ slips }) => slips <= allowed)
    .sort((a, b) => a.slips - b.slips);
  return best
    ? { forms: [{ keys: [keyOf(best.word)], strength: 0.9 }], correction: best.word }
    : { forms: asTwoWords(typed, known) };
}

/** `withfallback` may be the end of a longer name, whose parts are indexed one by one. */
function asTwoWords(typed: string, known: string[]): Form[] {
  const cuts = Array.from({ length: typed.length - SHORTEST_PART }, (_, at) => at + 1);
  return cuts.flatMap((cut) => {
    const [first, second] = [typed.slice(0, cut), typed.slice(cut)];
    const isWord = cut > 1 && (isCommon(first) || known.includes(first));
    return isWord ? { keys: [keyOf(first), keyOf(second)], strength: 0.9 } : [];
  });
}

/** Words by their first letter, the most frequent first. Each text names a word once. */
export class Vocabulary {
  private readonly counts = new Map<string, number>();

  add(words: string): void {
    for (const word of words.split(' ')) this.counts.set(word, (this.counts.get(word) ?? 0) + 1);
  }

  startingWith(letter: string): string[] {
    return [...this.counts]
      .filter(([word]) => word.startsWith(letter) && PLAIN_WORD.test(word))
      .sort(([a, ofA], [b, ofB]) => ofB - ofA || (a < b ? -1 : 1))
      .map(([word]) => word);
  }
}
