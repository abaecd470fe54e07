const SPECIAL = /[&<]/;

/** For text between tags. Astro's own also escapes quotes and `>`, which code is full of. */
export function escapeText(text: string): string {
  return SPECIAL.test(text) ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : text;
}
