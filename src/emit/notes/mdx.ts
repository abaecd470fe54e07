// Prepares an `.mdx` note for Astro to compile, and finds its faults while line numbers are known.
import type { ElementContent, Root } from 'hast';
import type { Nodes } from 'mdast';
import { evaluate, hastToHtml, mdxToHast, mdxToMdast, type HastNode } from 'satteri';
import type { Citation, Target } from '../../archive/notes/citation.ts';
import { errorMessage } from '../../util/errors.ts';
import { nodesOf, PROSE_FEATURES as features } from '../prose/nodes.ts';
import type { Fault } from './parse.ts';
import { harmlessTree, slot } from './tree.ts';

type Tag = Extract<Nodes | HastNode, { type: 'mdxJsxFlowElement' | 'mdxJsxTextElement' }>;

const USAGE = {
  Excerpt: '<Excerpt session="ID" message="UUID" />, or with from="UUID" to="UUID" for a range',
  Lineage: '<Lineage session="ID" />',
};

function isTag(node: Nodes | HastNode): node is Tag {
  return node.type === 'mdxJsxFlowElement' || node.type === 'mdxJsxTextElement';
}

function plainAttributes({ attributes }: Tag): Record<string, string | undefined> {
  return Object.fromEntries(
    attributes.flatMap((attribute) =>
      'name' in attribute && typeof attribute.value === 'string'
        ? [[attribute.name, attribute.value]]
        : [],
    ),
  );
}

function withoutCode(node: HastNode): ElementContent[] {
  if (node.type === 'text') return [node];
  const children = 'children' in node ? node.children.flatMap(withoutCode) : [];
  if (node.type === 'element') return [{ ...node, children }];
  if (!isTag(node) || !/^[a-z]/.test(node.name ?? '')) return children;
  const properties = plainAttributes(node);
  return [{ type: 'element', tagName: node.name ?? '', properties, children }];
}

/** What the note shows, as far as can be told without running it. */
export function mdxTree(source: string): Root {
  return harmlessTree(hastToHtml(withoutCode(mdxToHast(source, { features }))));
}

function targetOf(tag: Tag): Target | undefined {
  const { session, message, from = message, to = from, ...others } = plainAttributes(tag);
  const isPlain = Object.keys(plainAttributes(tag)).length === tag.attributes.length;
  if (!session || !isPlain || Object.keys(others).length + tag.children.length > 0)
    return undefined;
  if (tag.name === 'Lineage') return { kind: 'lineage', session };
  return from && to ? { kind: 'session', session, messages: { from, to } } : undefined;
}

const lineOf = (node: Nodes | undefined) => node?.position?.start.line ?? 1;

/** What every tag evaluates to in the dry run. Astro fails on a component that returns no tag. */
const TAG = Symbol('tag');

/** Evaluates the note and discards the result, since only running it reveals an undefined name. */
async function dryRunFaults(source: string, nodes: Nodes[]): Promise<Fault[]> {
  const jsx = (type: unknown, props: unknown): unknown => {
    if (typeof type !== 'function' || (type as (props: unknown) => unknown)(props) === TAG)
      return TAG;
    throw new Error(`'${type.name}' must return a tag, so put <>…</> around its result`);
  };
  try {
    const note = await evaluate(source, { features, Fragment: 'div', jsx, jsxs: jsx });
    await jsx(note.default, {});
    return [];
  } catch (error) {
    const message = errorMessage(error);
    const name = /^(\S+) is not |[`']([^`']+)[`']/.exec(message)?.slice(1).join('') ?? '';
    const codeOf = (node: Nodes) =>
      isTag(node) ? JSON.stringify([node.name, node.attributes]) : 'value' in node && node.value;
    const code = nodes.filter(({ type }) => type.startsWith('mdx'));
    const culprit = code.find((node) => String(codeOf(node)).includes(name)) ?? code[0];
    const cause = message.replace(/ to be defined.*/, ' to be defined').replace(/\.$/, '');
    return [{ line: lineOf(culprit), message: `This does not run: ${cause}.` }];
  }
}

/** Replaces each `<Excerpt>` and `<Lineage>` with a slot, and adds it to `citations`. */
export async function prepareMdx(
  source: string,
  citations: Citation[],
): Promise<{ source: string; faults: Fault[] }> {
  const nodes = nodesOf<Nodes>(mdxToMdast(source, { features }));
  const faults: Fault[] = [];
  const addresses = new Map(
    nodes.flatMap((node) => (node.type === 'definition' ? [[node.identifier, node.url]] : [])),
  );
  const replacementOf = (node: Nodes): string | undefined => {
    const line = lineOf(node);
    const refuse = (message: string) => {
      faults.push({ line, message });
      return '';
    };
    if (node.type === 'image' || node.type === 'imageReference') {
      // As a plain tag, an image is not imported or fetched by Astro.
      const src = node.type === 'image' ? node.url : addresses.get(node.identifier);
      const properties = { src, alt: node.alt ?? '' };
      const html = hastToHtml({ type: 'element', tagName: 'img', properties, children: [] });
      return html.replace(/>$/, ' />');
    }
    if (node.type === 'mdxjsEsm' && /^import\b|^export .* from ['"]/m.test(node.value))
      return refuse('A note cannot import. <Excerpt> and <Lineage> need no import.');
    if (!isTag(node)) return undefined;
    if (node.attributes.some((one) => 'name' in one && /^(?:client|server):/.test(one.name)))
      return refuse(
        'A note runs no script in the browser. Take out client: and server: attributes.',
      );
    if (node.name !== 'Excerpt' && node.name !== 'Lineage') return undefined;
    const target = targetOf(node);
    if (!target) return refuse(`Write it as ${USAGE[node.name]}.`);
    citations.push({ target, line, typed: `<${node.name}>`, embedded: true });
    // Wrapped in a fragment, the slot can share its line with other tags.
    return `<>${slot(citations.length - 1)}</>`;
  };

  let [ready, done] = ['', 0];
  for (const node of nodes) {
    const [start = 0, end = 0] = [node.position?.start.offset, node.position?.end.offset];
    const replacement = start < done ? undefined : replacementOf(node);
    if (replacement === undefined) continue;
    ready += source.slice(done, start) + replacement;
    done = end;
  }
  ready += source.slice(done);
  return { source: ready, faults: faults.length > 0 ? faults : await dryRunFaults(ready, nodes) };
}
