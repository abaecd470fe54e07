import type { Element, ElementContent } from 'hast';
import { hastToHtml, type HastNode } from 'satteri';
import { drawDiagram } from '../../emit/diagram/draw.ts';
import { hash } from '../../util/ids.ts';
import { highlight } from '../code/highlight.ts';
import { mathsHtml } from './maths.ts';
import { asFence, type Fence } from './parse.ts';

const MARKDOWN_TAGS = new Set(
  'p a em strong del code br hr blockquote ul ol li input h1 h2 h3 h4 h5 h6 table thead tbody tr th td'.split(
    ' ',
  ),
);

function raw(value: string): ElementContent {
  return { type: 'raw', value };
}

class ProseRenderer {
  readonly diagrams: { node: { value: string }; source: string }[] = [];
  readonly formulas: { node: { value: string }; source: string }[] = [];

  node(node: HastNode): ElementContent {
    if (node.type === 'text') return { type: 'text', value: node.value };
    const fence = asFence(node);
    if (fence) return this.fence(fence);
    if (node.type !== 'element' || !MARKDOWN_TAGS.has(node.tagName)) {
      throw new Error(
        `Generated MDX may not hold ${node.type === 'element' ? node.tagName : node.type}.`,
      );
    }
    const { tagName, properties } = node;
    const children = node.children.map((child) => this.node(child));
    return accessible({ type: 'element', tagName, properties, children });
  }

  private fence({ text, language }: Fence): ElementContent {
    // A quotation gives the language back.
    const named = /^[\w+#-]+$/.test(language ?? '') ? ` data-language="${language ?? ''}"` : '';
    const value = `<pre tabindex="0"${named}><code>${highlight(text, language)}</code></pre>`;
    const node = { type: 'raw' as const, value: `<code-block>${value}</code-block>` };
    if (language === 'mermaid') this.diagrams.push({ node, source: text });
    if (language === 'math') this.formulas.push({ node, source: text });
    return node;
  }
}

function accessible(element: Element): ElementContent {
  const { tagName, properties, children } = element;
  if (tagName === 'th' && children.length === 0) return { ...element, tagName: 'td' };
  // A wide table scrolls, and so has to be reachable by keyboard.
  if (tagName === 'table') return { ...element, properties: { tabIndex: 0 } };
  if (tagName !== 'input') return element;
  return raw(
    `<input type="checkbox" disabled aria-label=${properties.checked ? '"Done" checked' : '"Not done"'}>`,
  );
}

/** Markdown's own elements as HTML. Anything else is an error. `scope` is unique on the page. */
export async function proseHtml(nodes: HastNode[], scope: string): Promise<string> {
  const renderer = new ProseRenderer();
  const tree = nodes.map((node) => renderer.node(node));
  for (const [index, { node, source }] of renderer.diagrams.entries()) {
    const svg = await drawDiagram(source, `d${hash(`${scope}/${index}`, 8)}`, { trusted: false });
    if (svg === undefined) continue;
    node.value = `<div class="diagram" tabindex="0">${svg}</div><details class="source"><summary>Diagram source</summary>${node.value}</details>`;
  }
  for (const { node, source } of renderer.formulas)
    node.value = (await mathsHtml(source, true)) ?? node.value;
  return hastToHtml(tree);
}
