import type { Nodes, Root } from 'mdast';
import remarkGfm from 'remark-gfm';
import remarkMdx from 'remark-mdx';
import remarkStringify, { type Options } from 'remark-stringify';
import { markdownToMdast, mdxToMdast } from 'satteri';
import { unified } from 'unified';
import { MDX_FEATURES, PROSE_FEATURES } from './nodes.ts';

/** What differs between writing MDX for a page and Markdown for an export. */
export interface Dialect {
  /** A block that does not match means the same here as in Markdown, and is copied unchecked. */
  suspect: RegExp;
  /** Whether an inert Markdown node, copied as typed, might mean something else here. */
  misreads: (node: Nodes, source: string) => boolean;
  serialize: (root: Root) => string;
  /** Parses the output in the place it will have. Gives nothing if it spills out of that place. */
  readBack: (output: string) => Nodes[] | undefined;
}

const STYLE: Options = { bullet: '-', rule: '-' };
const GFM_STYLE = { tablePipeAlign: false };

const MDX_SYNTAX = /[<{]|^(?:import|export)\b/m;

const mdxWriter = unified()
  .use(remarkStringify, {
    ...STYLE,
    // remark-mdx leaves these alone, and they would run as ESM.
    unsafe: [
      { atBreak: true, character: 'i', after: 'mport\\b' },
      { atBreak: true, character: 'e', after: 'xport\\b' },
    ],
  })
  .use(remarkGfm, GFM_STYLE)
  .use(remarkMdx)
  .freeze();

export const mdx: Dialect = {
  // MDX has no indented code, so a deeply indented line can start any other block.
  suspect: /[<{\t]| {4}|import|export/,
  misreads: (node, source) =>
    (node.type === 'text' && MDX_SYNTAX.test(node.value)) ||
    (node.type === 'link' && source[node.position?.start.offset ?? 0] === '<'),
  serialize: (root) => mdxWriter.stringify(root),
  readBack(output) {
    try {
      const page = `<Prose>\n\n${output}\n\n</Prose>\n`;
      const [element, ...spilled] = mdxToMdast(page, {
        features: MDX_FEATURES,
        position: false,
      }).children;
      return element?.type === 'mdxJsxFlowElement' && spilled.length === 0
        ? element.children
        : undefined;
    } catch {
      // A syntax error is one more way of not reading back.
      return undefined;
    }
  },
};

/** Obsidian reads tags more loosely, and its `%%` comments and `$$` maths run on until closed. */
const OBSIDIAN_SYNTAX = /<[!/?A-Za-z]|%%|\$\$|!\[/;

const markdownWriter = unified()
  .use(remarkStringify, {
    ...STYLE,
    unsafe: [
      {
        character: '%',
        before: '%',
        inConstruct: 'phrasing',
        notInConstruct: ['autolink', 'destinationRaw'],
      },
      {
        character: '$',
        before: '\\$',
        inConstruct: 'phrasing',
        notInConstruct: ['autolink', 'destinationRaw'],
      },
    ],
  })
  .use(remarkGfm, GFM_STYLE)
  .freeze();

export const markdown: Dialect = {
  suspect: OBSIDIAN_SYNTAX,
  misreads: (node) => node.type === 'text' && OBSIDIAN_SYNTAX.test(node.value),
  serialize: (root) => markdownWriter.stringify(root),
  readBack(output) {
    const { children } = markdownToMdast(`${output}\n\n# Next\n`, {
      features: PROSE_FEATURES,
      position: false,
    });
    return children.at(-1)?.type === 'heading' ? children.slice(0, -1) : undefined;
  },
};
