export function append<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

/** Groups neighbours that have the same key. */
export function runsOf<V>(values: Iterable<V>, keyOf: (value: V) => unknown): [V, ...V[]][] {
  const runs: [V, ...V[]][] = [];
  for (const value of values) {
    const run = runs.at(-1);
    if (run && keyOf(run[0]) === keyOf(value)) run.push(value);
    else runs.push([value]);
  }
  return runs;
}

export function chunks<V>(values: V[], size: number): V[][] {
  return Array.from({ length: Math.ceil(values.length / size) }, (_, index) =>
    values.slice(index * size, (index + 1) * size),
  );
}

/** The distinct values that are present, in the order they first appear. */
export function distinct<V>(values: Iterable<V | undefined | null>): V[] {
  return [...new Set(values)].filter((value) => value !== undefined && value !== null);
}

export function sum<V>(values: Iterable<V>, amountOf: (value: V) => number): number {
  let total = 0;
  for (const value of values) total += amountOf(value);
  return total;
}

/** An order that is the same on every machine, unlike `localeCompare`. */
export function compare<V extends string | number>(a: V, b: V): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Works a value out once for each object, which must not change afterwards. */
export function memoised<K extends object, V>(make: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => {
    const value = known.get(key) ?? make(key);
    known.set(key, value);
    return value;
  };
}

export type Counts = Map<string, number>;

export function count(counts: Counts, key: string, amount = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

/** Union-find over strings. A string that was never joined costs nothing. */
export class DisjointSets {
  readonly #above = new Map<string, string>();

  find(member: string): string {
    let root = member;
    for (let next; (next = this.#above.get(root)) !== undefined;) root = next;
    for (let at = member; at !== root;) {
      const next = this.#above.get(at) ?? root;
      this.#above.set(at, root);
      at = next;
    }
    return root;
  }

  /** False if the two were in one set already. */
  join(a: string, b: string): boolean {
    const [rootA, rootB] = [this.find(a), this.find(b)];
    if (rootA !== rootB) this.#above.set(rootA, rootB);
    return rootA !== rootB;
  }
}
