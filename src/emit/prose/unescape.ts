// Escaping is cautious, and an export is read as plain text too. This takes back each escape that
// the parser shows to make no difference.
import type { Nodes } from 'mdast';
import { markdownToMdast } from 'satteri';
import { nodesOf, nodeText, PROSE_FEATURES } from './nodes.ts';

const ESCAPE = /\\[\n!-/:-@[-`{-~]|&#(?:\d{1,6}|x[\dA-F]{1,5});/g;

/** What the parser takes for text, and Obsidian or GitHub would not. */
const VIEWER_SYNTAX = new RegExp(
  [
    // Elements, comments, embeds and wikilinks.
    /(?<!\\)<[!/?A-Za-z]|%%|!\[|\[\[/,
    // Maths.
    /\$\$|(?<!\\)\$(?!\s)[^$\n]*[^\s$\\]\$(?!\d)/,
    // Highlights and tags.
    /==[^\s=][^=\n]*==|(?<!\S)#\p{L}/u,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'gu',
);

/** Each try parses the whole text. Escapes that are not reached within these limits stay. */
const MOST_TRIES = 100;
const MOST_CHARACTERS_PARSED = 200_000;

interface Escape {
  start: number;
  end: number;
  plain: string;
}

/** Equal for trees that show the same. Spacing is ignored, and a bare address may become a link. */
function meaningOf(node: Nodes): string {
  const isBareAddress =
    node.type === 'link' &&
    !node.title &&
    ['', 'http://', 'mailto:'].some((scheme) => node.url === scheme + nodeText(node));
  if (node.type === 'text' || isBareAddress) return nodeText(node).replace(/\s/g, '');
  const own = JSON.stringify({ ...node, children: undefined });
  return `\0${own}${'children' in node ? node.children.map(meaningOf).join('') : ''}\0`;
}

/** Gives a test of whether another text is shown as `markdown` is. */
export function comparedWith(markdown: string): (other: string) => boolean {
  const read = (text: string) =>
    meaningOf(markdownToMdast(text, { features: PROSE_FEATURES, position: false }));
  const viewerSyntaxIn = (text: string) => text.match(VIEWER_SYNTAX)?.length ?? 0;
  const [meaning, viewerSyntax] = [read(markdown), viewerSyntaxIn(markdown)];
  return (other) => viewerSyntaxIn(other) <= viewerSyntax && read(other) === meaning;
}

function plainOf(escape: string): string {
  if (escape === '\\\n') return '  \n';
  if (escape.startsWith('\\')) return escape.charAt(1);
  // A line end is encoded only where there can be none, as in a heading.
  return String.fromCodePoint(Number(`0${escape.slice(2, -1)}`)).replace('\n', ' ');
}

/** A backslash in code is the author's. */
function escapesIn(markdown: string): Escape[] {
  const root = markdownToMdast(markdown, { features: PROSE_FEATURES });
  const code = nodesOf<Nodes>(root).flatMap(({ type, position }) =>
    position && (type === 'code' || type === 'inlineCode') ? position : [],
  );
  return [...markdown.matchAll(ESCAPE)]
    .map(({ 0: escape, index }) => ({
      start: index,
      end: index + escape.length,
      plain: plainOf(escape),
    }))
    .filter(({ start: at }) =>
      code.every(({ start, end }) => at < (start.offset ?? 0) || at >= (end.offset ?? 0)),
    );
}

function without(markdown: string, escapes: Escape[]): string {
  const kept = escapes.map(
    ({ start, plain }, at) => markdown.slice(escapes[at - 1]?.end ?? 0, start) + plain,
  );
  return kept.join('') + markdown.slice(escapes.at(-1)?.end ?? 0);
}

/** Takes whole blocks, in a document that defines no link or footnote that they could refer to. */
export function withFewestEscapes(markdown: string): string {
  let tries = Math.min(MOST_TRIES, Math.floor(MOST_CHARACTERS_PARSED / markdown.length));
  if (tries === 0 || markdown.search(ESCAPE) === -1) return markdown;
  const readsTheSame = comparedWith(markdown);
  let dropped: Escape[] = [];
  const drop = (escapes: Escape[]): void => {
    if (escapes.length === 0 || tries-- <= 0) return;
    const text = without(markdown, [...escapes, ...dropped]);
    if (readsTheSame(text)) {
      dropped = [...escapes, ...dropped];
    } else if (escapes.length > 1) {
      // From the end, so that of a pair of marks it is the opening one that stays escaped.
      drop(escapes.slice(escapes.length / 2));
      drop(escapes.slice(0, escapes.length / 2));
    }
  };
  drop(escapesIn(markdown));
  return without(markdown, dropped);
}
