/** A formula on lines of its own. Dollar signs within a sentence are prices and shell variables. */
export const DISPLAY_MATHS =
  /^([ \t>]{0,40}(?:(?:[-+*]|\d{1,9}[.)]) )?)(\$\$|\\\[)((?:(?!\$\$|\\\])[^`\n]|\n(?![ \t>]*\n)){1,4000})(\$\$|\\\])[ \t]*$/gm;

export function looksLikeTex(text: string): boolean {
  return /\\[A-Za-z]|[=^]/.test(text);
}
