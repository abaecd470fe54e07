// A message or a document as Markdown, read back from the page so that a selection can be too.
// Turndown would take a sixth of the budget for scripts, and knows nothing of diffs or selections.

/** What the page adds to what was said. */
const OURS = `button, header, .permalink, .speaker, .speaker + small, .more, .source, .subagent,
  .cited-by, .said > a, :is(.paste, .thinking) > summary, .notice > summary > span`;
const INLINE = `a:not(.image), b, br, code:not(.command), del, em, input, mark, small, span, strong,
  math:not([display=block])`;
/** A triple click selects up to the start of the next block, which must not bring in one of these. */
const WHOLE = 'table, math, .diagram';
const TIGHT = 'dl, ul, ol, li:not(:has(> p))';

const MARKS: Record<string, string> = { b: '**', strong: '**', em: '*', del: '~~' };
const SIGNS: Record<string, string> = { ins: '+', del: '-', small: '' };
const RULES: Record<string, string> = { left: ':--', center: ':-:', right: '--:' };

/** Doubled marks are escaped too: a note would hide the text after `%%`, or read `$$` as maths. */
export function literal(text: string): string {
  return text.replace(/[\\`*_[\]<]|^[#>]|&(?=#?\w+;)|([%$=~])(?<=\1\1)/gm, '\\$&');
}

export function linkMarkdown(words: string, address: string): string {
  return `[${words}](${address.replaceAll('(', '%28').replaceAll(')', '%29')})`;
}

export function blockquote(markdown: string): string {
  return markdown.replace(/^(.?)/gm, (first) => (first ? `> ${first}` : '>'));
}

function backticks(text: string, least: number): string {
  let marker = '`'.repeat(least);
  while (text.includes(marker)) marker += '`';
  return marker;
}

function childrenOf(node: Node, range?: Range): Node[] {
  return [...node.childNodes].filter((child) => range?.intersectsNode(child) ?? true);
}

function textOf(node: Node, range?: Range): string {
  if (!(node instanceof Text))
    return childrenOf(node, range)
      .map((child) => textOf(child, range))
      .join('');
  return node.data.slice(
    node === range?.startContainer ? range.startOffset : 0,
    node === range?.endContainer ? range.endOffset : undefined,
  );
}

/** A diff's signs are drawn by the style sheet, and so are not in its text. */
function diffText(diff: Element, range?: Range): string {
  const rowText = (row: Node) =>
    textOf(row, range).replace(/^(?!$)/, SIGNS[row.nodeName.toLowerCase()] ?? ' ');
  return childrenOf(diff, range)
    .map((hunk) => childrenOf(hunk, range).map(rowText).join(''))
    .join('@@\n');
}

function fence(pre: HTMLElement, range?: Range): string {
  const isDiff = pre.matches('.diff');
  const text = (isDiff ? diffText : textOf)(pre, range).trimEnd();
  const marker = backticks(text, 3);
  return text && `${marker}${isDiff ? 'diff' : (pre.dataset.language ?? '')}\n${text}\n${marker}`;
}

/** Part of a row would lose its columns, so a selection gives whole rows under the heading. */
function table({ rows }: HTMLTableElement, range?: Range): string {
  const line = (row: HTMLTableRowElement, write: (cell: HTMLElement) => string) =>
    `| ${[...row.cells].map(write).join(' | ')} |`;
  const content = (cell: Element) => contents(cell).replaceAll('|', '\\|');
  const rule = (cell: HTMLElement) => RULES[cell.style.textAlign] ?? '---';
  return [...rows]
    .flatMap((row, at) => {
      if (at === 0) return [line(row, content), line(row, rule)];
      return range?.intersectsNode(row) === false ? [] : line(row, content);
    })
    .join('\n');
}

function listItem(item: Element, text: string): string {
  const list = item.parentElement;
  const marker =
    list instanceof HTMLOListElement ? `${list.start + [...list.children].indexOf(item)}. ` : '- ';
  return text && marker + text.trim().replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`);
}

function contents(parent: Element, range?: Range): string {
  const blocks = [''];
  for (const child of childrenOf(parent, range)) {
    const text = markdownOf(child, range);
    if (child instanceof Element && !child.matches(INLINE)) blocks.push(text, '');
    else blocks.push((blocks.pop() ?? '') + text);
  }
  if (blocks.length === 1) return blocks.join('');
  return blocks.flatMap((block) => block.trim() || []).join(parent.matches(TIGHT) ? '\n' : '\n\n');
}

function maths(math: Element): string {
  const tex = math.querySelector('annotation')?.textContent.trim() ?? '';
  return math.matches(INLINE) ? `$$${tex}$$` : `$$\n${tex}\n$$`;
}

function markdownOf(node: Node, range?: Range): string {
  if (!(node instanceof Element)) return literal(textOf(node, range));
  if (node.matches(OURS) || (range && node.matches(WHOLE) && !textOf(node, range).trim()))
    return '';
  if (node.matches('math')) return maths(node);
  if (node instanceof HTMLPreElement) return fence(node, range);
  if (node instanceof HTMLTableElement) return table(node, range);
  if (node instanceof HTMLInputElement) return node.checked ? '[x]' : '[ ]';
  // A locked site shows its images only on its own pages.
  if (node instanceof HTMLImageElement)
    return (document.querySelector('[data-lock]') ? '' : '!') + linkMarkdown('Image', node.src);
  const source = node.matches('.diagram') && node.nextElementSibling;
  if (source) return [...source.querySelectorAll('pre')].map((pre) => fence(pre)).join('');

  const tag = node.localName;
  if (tag === 'br') return '\\';
  if (tag === 'hr') return '---';
  if (tag === 'code') {
    const code = textOf(node, range);
    const [marker, gap] = [backticks(code, 1), code.includes('`') ? ' ' : ''];
    return code && marker + gap + code + gap + marker;
  }
  const text = contents(node, range);
  if (!text) return '';
  if (tag === 'dt') return `${text}:`;
  if (tag === 'li') return listItem(node, text);
  if (tag === 'blockquote') return blockquote(text);
  if (/^h\d/.test(tag)) return `${'#'.repeat(Number(tag[1]))} ${text}`;
  if (node instanceof HTMLAnchorElement && !node.matches('.image'))
    return linkMarkdown(text, node.href);
  const mark = MARKS[tag];
  return mark ? text.replace(/\S(?:.*\S)?/s, `${mark}$&${mark}`) : text;
}

/** What the reader selected in `source`, or else all of it. */
export function quotationOf(source: Element): string {
  const selection = getSelection();
  const range = selection?.isCollapsed === false ? selection.getRangeAt(0) : undefined;
  const selected = range?.intersectsNode(source) && contents(source, range).trim();
  return selected || contents(source).trim();
}
