const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;' };

/** For text between tags. Astro's own also escapes quotes and `>`, which code is full of. */
export function escapeText(text: string): string {
  return text.replace(/[&<]/g, (character) => ENTITIES[character] ?? '');
}
