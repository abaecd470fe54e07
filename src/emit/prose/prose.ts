import { fence } from './literal.ts';

export interface Prose {
  mdx: string;
  markdown: string;
}

export interface ProseOptions {
  /** The level that the text's highest headings get. Default: 3. */
  topHeading?: number;
}

export function inertProse(text: string, options?: ProseOptions): Prose;
export function inertProse(text: string): Prose {
  const plain = fence(text, 'text');
  return { mdx: plain, markdown: plain };
}
