import type { Image, Link, PhrasingContent } from 'mdast';
import { safeUrl } from './literal.ts';
import {
  nodeText,
  replaceEach,
  sourceOf,
  text,
  trimLines,
  withChildren,
  type Resolve,
} from './nodes.ts';

export interface SpanContext {
  source: string;
  resolve: Resolve;
  insideLink?: boolean;
}

type Spans = PhrasingContent | PhrasingContent[];

/** Makes inline content inert. What needs no change keeps its identity. */
export function inertSpans(spans: PhrasingContent[], context: SpanContext): PhrasingContent[] {
  const inert = replaceEach(spans, (span) => inertSpan(span, context));
  return inert === spans ? spans : joinTexts(inert);
}

function inertSpan(span: PhrasingContent, context: SpanContext): Spans {
  switch (span.type) {
    case 'html':
      return text(trimLines(span.value));
    case 'inlineCode':
      // In MDX, a line that starts with `<` or `{` ends the paragraph even inside a code span.
      return span.value.includes('\n') ? code(span.value) : span;
    case 'emphasis':
    case 'strong':
      return withChildren(span, inertSpans(span.children, context));
    case 'delete': {
      const children = inertSpans(span.children, context);
      const isDouble = sourceOf(span, context.source).startsWith('~~');
      return isDouble ? withChildren(span, children) : [text('~'), ...children, text('~')];
    }
    case 'link':
      return inertLink(span, context);
    case 'image':
      return inertImage(span, context);
    case 'linkReference':
    case 'imageReference': {
      const definition = context.resolve(span.identifier);
      if (!definition) return asTyped(span, context);
      const target = { url: definition.url, title: definition.title };
      return span.type === 'linkReference'
        ? inertLink({ type: 'link', ...target, children: span.children }, context)
        : inertImage({ type: 'image', ...target, alt: span.alt }, context);
    }
    case 'footnoteReference':
      return text(`[${span.label ?? span.identifier}]`);
    default:
      return span;
  }
}

function inertLink(link: Link, context: SpanContext): Spans {
  const isLive = !context.insideLink && safeUrl(link.url) !== undefined;
  if (!isLive && looksLikeCode(link, context.source)) return asTyped(link, context);

  const label = inertSpans(link.children, isLive ? { ...context, insideLink: true } : context);
  const labelText = label.map(nodeText).join('');
  if (isLive) return withChildren(link, labelText.trim() === '' ? [text(link.url)] : label);

  const target = [code(link.url), ...(link.title ? [text(` "${trimLines(link.title)}"`)] : [])];
  if (link.url === '') return [...label, ...target.slice(1)];
  if (labelText === '' || labelText === link.url) return target;
  return [...label, text(' ('), ...target, text(')')];
}

function inertImage({ url, title, alt }: Image, context: SpanContext): Spans {
  const children = alt ? [text(trimLines(alt))] : [];
  return inertLink({ type: 'link', url, title, children }, context);
}

/** `<std::vector>`, `handlers[name](event)` and `[x]()` are links only by accident. */
function looksLikeCode(link: Link, source: string): boolean {
  const start = link.position?.start.offset;
  if (start === undefined) return false;
  return link.url === '' || source[start] !== '[' || /[A-Za-z\d\])]/.test(source.charAt(start - 1));
}

function asTyped(span: PhrasingContent, context: SpanContext): PhrasingContent {
  return text(trimLines(sourceOf(span, context.source)));
}

function code(value: string): PhrasingContent {
  return { type: 'inlineCode', value: value.replaceAll('\n', ' ') };
}

/** The serializer sees only one character past a text's end when it decides what to escape. */
export function joinTexts(spans: PhrasingContent[]): PhrasingContent[] {
  const joined: PhrasingContent[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    if (span.type === 'text' && last?.type === 'text') {
      joined[joined.length - 1] = text(last.value + span.value);
    } else {
      joined.push(span);
    }
  }
  return joined;
}
