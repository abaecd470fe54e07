import type { Element } from 'hast';
import type { HastNode } from 'satteri';
import { drawDiagram } from '../../emit/diagram/draw.ts';
import { hash } from '../../util/ids.ts';
import { codeBlock, escapeAttribute, escapeText, highlight } from '../code/highlight.ts';
import { mathsHtml } from './maths.ts';
import { asFence, type Fence } from './parse.ts';

const MARKDOWN_TAGS = new Set(
  'p a em strong del code br hr blockquote ul ol li input h1 h2 h3 h4 h5 h6 table thead tbody tr th td'.split(
    ' ',
  ),
);

/** Markdown gives its elements only text and numbers, and lists of class names. */
function attributesOf({ properties }: Element): string {
  let html = '';
  for (const name in properties) {
    const value = [properties[name] ?? []].flat().join(' ');
    html += ` ${name === 'className' ? 'class' : name}="${escapeAttribute(value)}"`;
  }
  return html;
}

type Piece = string | Promise<string>;

class ProseWriter {
  readonly pieces: Piece[] = [];
  private diagrams = 0;

  constructor(private readonly scope: string) {}

  write(node: HastNode): void {
    const fence = asFence(node);
    if (fence) this.pieces.push(this.fence(fence));
    else if (node.type === 'text') this.pieces.push(escapeText(node.value));
    else if (node.type === 'element' && MARKDOWN_TAGS.has(node.tagName)) this.element(node);
    else {
      throw new Error(
        `Generated MDX may not hold ${node.type === 'element' ? node.tagName : node.type}.`,
      );
    }
  }

  private element(element: Element): void {
    const { tagName, properties, children } = element;
    if (tagName === 'input') {
      const state = properties.checked ? '"Done" checked' : '"Not done"';
      this.pieces.push(`<input type="checkbox" disabled aria-label=${state}>`);
      return;
    }
    // A screen reader would announce an empty header for each cell below it.
    const name = tagName === 'th' && children.length === 0 ? 'td' : tagName;
    // A wide table scrolls, and so has to be reachable by keyboard.
    this.pieces.push(`<${name}${name === 'table' ? ' tabindex="0"' : attributesOf(element)}>`);
    for (const child of children) this.write(child);
    if (name !== 'br' && name !== 'hr') this.pieces.push(`</${name}>`);
  }

  private fence({ text, language }: Fence): Piece {
    const code = codeBlock(`<code>${highlight(text, language)}</code>`, language, ' tabindex="0"');
    if (language === 'math') return mathsHtml(text, true).then((mathml) => mathml ?? code);
    if (language !== 'mermaid') return code;
    const id = `d${hash(`${this.scope}/${this.diagrams++}`, 8)}`;
    return drawDiagram(text, id, { trusted: false }).then((svg) =>
      svg === undefined
        ? code
        : `<div class="diagram" tabindex="0">${svg}</div><details class="source"><summary>Diagram source</summary>${code}</details>`,
    );
  }
}

/**
 * Markdown's own elements as HTML. Anything else is an error. `scope` is unique on the page.
 * Only a diagram or a formula gives a promise, since Astro has to buffer all that follows one.
 */
export function proseHtml(nodes: HastNode[], scope: string): Piece {
  const writer = new ProseWriter(scope);
  for (const node of nodes) writer.write(node);
  const { pieces } = writer;
  if (pieces.every((piece) => typeof piece === 'string')) return pieces.join('');
  return Promise.all(pieces.map(async (piece) => piece)).then((drawn) => drawn.join(''));
}
