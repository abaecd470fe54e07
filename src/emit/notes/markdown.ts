import type { Nodes, Root } from 'hast';
import type { Nodes as MarkdownNodes } from 'mdast';
import { hastToHtml, markdownToHast, markdownToMdast } from 'satteri';
import { PROSE_FEATURES as features } from '../prose/nodes.ts';
import { harmlessTree } from './tree.ts';

const NEED_NO_END = 'br col dd dt hr img input li link meta p source td th tr wbr'.split(' ');

export function nodesOf(node: MarkdownNodes): MarkdownNodes[] {
  return 'children' in node ? [node, ...node.children.flatMap(nodesOf)] : [node];
}

function rawNodes(node: Nodes): { value: string }[] {
  if (node.type === 'raw') return [node];
  return 'children' in node ? node.children.flatMap(rawNodes) : [];
}

/** A tag that is never closed is a word, as in `List<String>`, and must not swallow what follows. */
function keepStrayTags(tree: Nodes): void {
  const nodes = rawNodes(tree);
  const ends = nodes.flatMap(({ value }) => value.toLowerCase().match(/(?<=<\/)[\w-]+/g) ?? []);
  const tags = new Set([...NEED_NO_END, ...ends]);
  for (const node of nodes) {
    const lastCommentEnd = node.value.lastIndexOf('-->');
    node.value = node.value.replace(/<(!--|[a-z][\w-]*)/gi, (whole, name: string, at: number) => {
      const isMarkup = name === '!--' ? at < lastCommentEnd : tags.has(name.toLowerCase());
      return isMarkup ? whole : `&lt;${name}`;
    });
  }
}

/** Markdown drops a footnote that nothing refers to, and exports list their sources that way. */
export function withEveryFootnote(source: string): string {
  if (!source.includes('[^')) return source;
  const nodes = nodesOf(markdownToMdast(source, { features }));
  const used = new Set(nodes.map((node) => node.type === 'footnoteReference' && node.identifier));
  const unused = nodes.flatMap((node) =>
    node.type === 'footnoteDefinition' && !used.has(node.identifier) ? `[^${node.identifier}]` : [],
  );
  return unused.length === 0 ? source : `${source}\n\nFurther notes: ${unused.join(' ')}\n`;
}

export function markdownTree(source: string): Root {
  const tree = markdownToHast(source, { features, position: false }) as Root;
  keepStrayTags(tree);
  return harmlessTree(hastToHtml(tree));
}
