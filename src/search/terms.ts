// What the ranker looks for: each typed term, in the forms that count as it. Runs in browsers too.
import { distinct } from '../util/collections.ts';
import { keyOf, keyStart, tokensOf } from './keys.ts';
import { piecesOf } from './match.ts';
import { pastedPath } from './pasted.ts';
import { canBePrefix, foldedWords, isCommon } from './words.ts';

/** One way in which a text can hold a term. */
export interface Form {
  /** The starts of keys, which must stand side by side. */
  keys: string[];
  /** Up to 1, for the term itself. */
  strength: number;
  /** It is the end of a typed path, so a path that goes on in another folder is not it. */
  isPathEnd?: boolean;
}

export interface Term {
  typed: string;
  forms: Form[];
  isQuoted: boolean;
}

export const LONGER_WORD = 0.55;
const HASH = /^(?=.*\d)[\da-f]{8,64}$/;
const SHORT_HASH = 7;
const EXTENSION = /\.\w+$/;
const PATH_START = /^(?:[.~ab]|\.\.|[a-z]:)?[\\/]/i;

/** The keys of a text's parts, without the compounds that they make up. */
function partKeys(text: string): string[] {
  const tokens = tokensOf(text);
  return tokens.filter(({ from }, at) => tokens[at + 1]?.from !== from).map(({ key }) => key);
}

/** Sessions record a path from their own launch directory, so any end of a pasted one may be it. */
function pathForms(path: string): Form[] {
  const names = path.split(/[\\/]+/).filter((name) => !/^[.~]*$/.test(name));
  const forms = [0.6, 0.85, 0.95, 1].slice(0, names.length).map((strength, at, all) => ({
    keys: partKeys(names.slice(-1 - at).join('/')),
    strength: strength / (all.at(-1) ?? 1),
    isPathEnd: at < 2 && at < names.length - 1,
  }));
  // Alone, a folder's name is just a word.
  return EXTENSION.test(path) || names.length < 4 ? forms : forms.slice(1);
}

function formsOf(typed: string): Form[] {
  const hasFolder = /^(?!.*:\/\/).+[\\/]./.test(typed);
  if (hasFolder && (EXTENSION.test(typed) || PATH_START.test(typed))) return pathForms(typed);
  const words = foldedWords(typed);
  if (words.every(isCommon)) return [];
  const last = words.at(-1) ?? '';
  const forms = [{ keys: partKeys(typed), strength: 1 }];
  const whole = foldedWords(typed.replace(/['’]/g, '')).filter((word) => !isCommon(word));
  forms.push({ keys: whole.map(keyOf), strength: 1 });
  if (canBePrefix(last))
    forms.push({ keys: [...whole.slice(0, -1).map(keyOf), keyStart(last)], strength: LONGER_WORD });
  // Git prints a commit's short hash, and people paste the long one.
  if (words.length === 1 && HASH.test(last))
    forms.push({ keys: [last.slice(0, SHORT_HASH)], strength: 0.9 });
  return forms;
}

/** Common words are no terms. People hyphenate as they like, so each half of such a word is one. */
export function termsOf(query: string): Term[] {
  const terms = piecesOf(query).flatMap(([piece, quoted]): Term[] => {
    if (quoted !== undefined) {
      const keys = foldedWords(quoted)
        .filter((word) => !isCommon(word))
        .map(keyOf);
      return [{ typed: quoted, forms: [{ keys, strength: 1 }], isQuoted: true }];
    }
    const bare = pastedPath(piece.replace(/[?!,.;]+$/, ''));
    const words = /^-*[a-z]+(?:-[a-z]+)+$/i.test(bare) ? bare.split('-') : [bare];
    return words.map((typed) => ({ typed, forms: formsOf(typed), isQuoted: false }));
  });
  const byForms = new Map<string, Term>();
  for (const term of terms) {
    const forms = term.forms.filter(({ keys }) => keys.length > 0);
    const name = JSON.stringify([forms[0]?.keys, term.isQuoted]);
    if (forms.length > 0 && !byForms.has(name)) byForms.set(name, { ...term, forms });
  }
  return [...byForms.values()];
}

export function keysIn(terms: Term[]): string[] {
  return distinct(terms.flatMap(({ forms }) => forms.flatMap(({ keys }) => keys)));
}
