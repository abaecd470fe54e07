// A list's rows, as the build renders them and as a browser filters them.

export interface Row {
  /** A route. */
  href: string;
  title: string;
  excerpt?: string | undefined;
  /** Short labels that stand out, such as "Fork". */
  marks?: string[];
  facts: string[];
  /** The row's values for each filter. */
  facets?: Record<string, string[]>;
  day?: string | undefined;
  /** A short form, such as a commit's short hash. Any typed word that starts with it matches. */
  abbreviation?: string;
}

function fold(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').replaceAll('\\', '/').toLowerCase();
}

const searchable = new WeakMap<Row, string>();

function hasWord(row: Row, word: string): boolean {
  const text = searchable.get(row) ?? fold(`${row.title} ${row.excerpt ?? ''}`);
  searchable.set(row, text);
  return (
    text.includes(word) || (row.abbreviation !== undefined && word.startsWith(row.abbreviation))
  );
}

/** `q` holds words, `since` and `until` days, and any other name is a facet's. */
export function filterRows(rows: Row[], filters: [name: string, value: string][]): Row[] {
  return filters.reduce((left, [name, value]) => {
    if (name === 'since') return left.filter(({ day }) => day !== undefined && day >= value);
    if (name === 'until') return left.filter(({ day }) => day !== undefined && day <= value);
    if (name !== 'q') return left.filter(({ facets }) => facets?.[name]?.includes(value));
    // People paste whole paths, but none is listed with its home folder or its worktree.
    const words = fold(value)
      .replace(/(?<!\S)(?:[a-z]:)?\/(?:users|home)\/[^/\s]+(?=\/)/g, '')
      .replace(/\/\.(?:claude\/)?worktrees\/[^/\s]+(?=\/)/g, '')
      .split(/\s+/);
    return left.filter((row) => words.every((word) => hasWord(row, word)));
  }, rows);
}
