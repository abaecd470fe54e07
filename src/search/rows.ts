// A list's rows, as the build renders them and as a browser filters them.
import { facetValue } from './entry.ts';
import { pastedPath } from './pasted.ts';

export interface Row {
  /** A route. */
  href: string;
  title: string;
  excerpt?: string | undefined;
  /** How a session ended. */
  ending?: string | undefined;
  /** A session that a list may fold into a count. */
  isSlight?: true | undefined;
  /** Short labels that stand out, such as "Fork". */
  marks?: string[];
  facts: string[];
  /** After the facts. Each is a route, or a whole address on another site. */
  links?: { text: string; href: string }[] | undefined;
  /** The row's values for each filter. */
  facets?: Record<string, string[]>;
  day?: string | undefined;
  /** Where it ran on beyond `day`. */
  lastDay?: string | undefined;
  /** More text to be found by, which is not shown. It comes from `distinctWords`. */
  words?: string | undefined;
  /** A short form, such as a commit's short hash. Any typed word that starts with it matches. */
  abbreviation?: string;
}

type Filter = [name: string, value: string];

function fold(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').replaceAll('\\', '/').toLowerCase();
}

/** Without the quotes, brackets and stops around it. `c++` and `.env` stay whole. */
function bare(word: string): string {
  return word.replace(/^["'`*([{<“‘]+|["'`*)\]}>”’.,:;!?]+$/g, '') || word;
}

/** About 1,000 different words, which is a long plan. Only pasted logs and files go further. */
const MOST_CHARACTERS = 8000;
/** Any longer run of ASCII is encoded data, which would use up the room. */
const LONGEST_WORD = 200;

/** A text as `Row.words`. The filter matches any part of a word, so no part is kept twice. */
export function distinctWords(text: string): string {
  const seen = new Set<string>();
  let room = MOST_CHARACTERS;
  for (const [whole] of text.matchAll(/\S+/g)) {
    // Chinese and Japanese have no spaces, so a long run of them is prose.
    if (whole.length > LONGEST_WORD && /^[!-~]+$/.test(whole)) continue;
    const word = bare(fold(whole.slice(0, MOST_CHARACTERS / 2)));
    if (!/[\p{L}\p{N}]/u.test(word) || seen.has(word)) continue;
    room -= word.length + 1;
    if (room < 0) break;
    seen.add(word);
  }
  const words = [...seen];
  // Sorted words compress better.
  return words
    .filter((word) => !words.some((other) => other.length > word.length && other.includes(word)))
    .sort()
    .join(' ');
}

const searchable = new WeakMap<Row, string>();

function textOf(row: Row): string {
  const text = searchable.get(row) ?? fold(`${row.title} ${row.excerpt ?? ''}`).trimEnd();
  searchable.set(row, text);
  return text;
}

const HOME_FOLDER = /(?<!\S)(?:[a-z]:)?\/(?:users|home)\/[^/\s]+(?=\/)/g;
const WORKTREE = /\/\.(?:claude\/)?worktrees\/[^/\s]+(?=\/)/g;

/** People paste whole paths, but none is listed with its home folder or its worktree. */
function asListed(typed: string): string {
  return fold(typed).replace(HOME_FOLDER, '').replace(WORKTREE, '');
}

function withWords(rows: Row[], text: string): Row[] {
  return text.split(/\s+/).reduce((left, word) => {
    const bareWord = bare(word);
    return left.filter(
      (row) =>
        textOf(row).includes(word) ||
        row.words?.includes(bareWord) === true ||
        (row.abbreviation !== undefined && word.startsWith(row.abbreviation)),
    );
  }, rows);
}

function withFacet(rows: Row[], name: string, typed: string): Row[] {
  // As in the terminal.
  const ignoresCase = ['author', 'source', 'tag'].includes(name);
  const keyOf = (value: string) => (ignoresCase ? value.normalize().toLowerCase() : value);
  const wanted = [typed, facetValue(name, typed)].map(keyOf);
  return rows.filter(({ facets }) => facets?.[name]?.some((own) => wanted.includes(keyOf(own))));
}

/** `q` holds words, `since` and `until` days, and any other name is a facet's. */
export function filterRows(rows: Row[], filters: Filter[]): Row[] {
  const { since, until } = Object.fromEntries(filters);
  // A long session would pass each of the two by itself.
  if (since && until && since > until) return [];
  return filters.reduce((left, [name, value]) => {
    if (name === 'since')
      return left.filter(({ day, lastDay = day }) => lastDay !== undefined && lastDay >= value);
    if (name === 'until') return left.filter(({ day }) => day !== undefined && day <= value);
    return name === 'q' ? withWords(left, asListed(value)) : withFacet(left, name, value);
  }, rows);
}

function listedPath(typed: string): string {
  const path = fold(pastedPath(typed))
    .replace(/\/(?:\.?\/)+/g, '/')
    .replace(/^(?:[ab]|\.\.?(?:\/\.\.)*)(?=\/.)/, '');
  return asListed(path);
}

export interface FoundRows {
  rows: Row[];
  /** No row has the whole path, and these only end as it does. */
  ending?: string;
}

/** Finds a pasted path, or parts of one, among rows whose titles are paths. */
export function findPath(rows: Row[], typed: string): FoundRows {
  const path = listedPath(typed);
  const endingIn = (some: Row[], end: string) => some.filter((row) => textOf(row).endsWith(end));
  const found = withWords(rows, path);
  // `rule.py` comes before `rule.py.bak`.
  if (found.length > 0) return { rows: [...new Set([...endingIn(found, path), ...found])] };

  // The reader's checkout may lie elsewhere than any session's did.
  for (const { index } of path.matchAll(/(?<=.)\//g)) {
    const ending = path.slice(index);
    const alike = endingIn(rows, ending);
    const [first] = alike;
    if (!first) continue;
    const names = first.title.split('/').slice(1 - ending.split('/').length);
    return { rows: alike, ending: names.join('/') };
  }
  return { rows: [] };
}
