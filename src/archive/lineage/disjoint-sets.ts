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
