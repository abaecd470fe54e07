/** Tags that differ only by case, or by how an accent is encoded, are one tag. */
export function tagKey(tag: string): string {
  return tag.normalize().toLowerCase();
}

/** One spelling of each tag, which is the first that is given, by its key. */
export function tagSpellings(tags: string[]): Map<string, string> {
  const spellings = new Map<string, string>();
  for (const tag of tags) if (!spellings.has(tagKey(tag))) spellings.set(tagKey(tag), tag);
  return spellings;
}

export function distinctTags(tags: string[]): string[] {
  return [...tagSpellings(tags).values()];
}
