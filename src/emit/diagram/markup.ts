// Mermaid writes plain, escaped XML. This copies from it only what is known to be inert, so that
// safety does not rest on Mermaid's own checks.
import type { parseDocument } from 'htmlparser2';

const TEXT_NODE = 3;

const words = (text: string) => new Set(text.split(/\s+/));

const ELEMENTS = words(`svg g path rect circle ellipse polygon polyline line text tspan title desc
  defs linearGradient stop`);

const ATTRIBUTES = words(`viewBox width height preserveAspectRatio transform x y x1 y1 x2 y2 cx cy r
  rx ry dx dy d points fill fill-opacity fill-rule clip-rule stroke stroke-width stroke-dasharray
  stroke-dashoffset stroke-linecap stroke-linejoin stroke-miterlimit stroke-opacity opacity color
  font-family font-size font-weight font-style text-anchor dominant-baseline text-decoration
  letter-spacing xml:space offset stop-color stop-opacity gradientUnits`);

/** Any other class could pick up one of the page's own rules. See diagram.css. */
const TRUSTED_CLASSES = new Map([
  ['current', 'diagram-current'],
  ['stub', 'diagram-stub'],
  ['edgeLabels', 'diagram-labels'],
]);

const FUNCTIONS = words(`var rgb rgba hsl hsla color color-mix oklch oklab light-dark calc clamp min
  max translate rotate scale matrix skewX skewY`);

/** Values keep their entities, as Mermaid wrote them. */
type Attributes = Record<string, string>;
type SvgNode = ReturnType<typeof parseDocument>['children'][number];

export function writeAttributes(pairs: [string, string][]): string {
  return pairs.map(([name, value]) => ` ${name}="${value.replaceAll('"', '&quot;')}"`).join('');
}

/** True of a value that can load nothing and cannot end its declaration. */
export function isInertValue(value: string): boolean {
  const bare = value.replaceAll('&quot;', '');
  const calls = [...bare.matchAll(/([a-z][\w-]*)\(/gi)];
  return !/[\\;{}&<>"@]/.test(bare) && calls.every(([, name = '']) => FUNCTIONS.has(name));
}

function isOwnId(value: string, id: string): boolean {
  return value.startsWith(`${id}-`) && /^[\w-]+$/.test(value);
}

export function inertAttributes(attributes: Attributes, id: string): [string, string][] {
  return Object.entries(attributes).filter(([name, value]) => {
    if (name === 'id') return isOwnId(value, id);
    const reference = /^url\(#(.*)\)$/.exec(value)?.[1];
    if (!ATTRIBUTES.has(name)) return false;
    return reference === undefined ? isInertValue(value) : isOwnId(reference, id);
  });
}

/**
 * Splits an SVG into the root's unfiltered attributes, its style sheet, and its content without
 * links (unless trusted), images, animation and classes.
 */
export async function sanitiseSvg(svg: string, id: string, trusted: boolean) {
  let isInCurrent = false;

  function attributesOf(tag: string, attributes: Attributes): [string, string][] {
    const kept = inertAttributes(attributes, id);
    if (!trusted) return kept;
    if (tag === 'a') {
      kept.push(['href', attributes.href ?? '']);
      if (isInCurrent) kept.push(['aria-current', 'true']);
    }
    const classes = attributes.class?.split(' ') ?? [];
    // The lines and points of a git graph are styled by the ids of their commits.
    if (classes.includes('commit-bullet') || /^arrow arrow\d+$/.test(attributes.class ?? ''))
      kept.push(['data-id', attributes['data-id'] ?? '']);
    if (classes.includes('node')) isInCurrent = classes.includes('current');
    const known = classes.flatMap((name) => TRUSTED_CLASSES.get(name) ?? []);
    return known.length > 0 ? [...kept, ['class', known.join(' ')]] : kept;
  }

  function write(node: SvgNode): string {
    if (node.nodeType === TEXT_NODE)
      return node.data.replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    if (!('attribs' in node) || node.name === 'style') return '';
    const { name, attribs, children, endIndex } = node;
    if (!ELEMENTS.has(name) && !(trusted && name === 'a')) return children.map(write).join('');
    const start = `<${name}${writeAttributes(attributesOf(name, attribs))}`;
    const isSelfClosing = children.length === 0 && svg[Number(endIndex) - 1] === '/';
    return isSelfClosing ? `${start}/>` : `${start}>${children.map(write).join('')}</${name}>`;
  }

  const { DomUtils, parseDocument } = await import('htmlparser2');
  const tree = parseDocument(svg, { xmlMode: true, decodeEntities: false, withEndIndices: true });
  const [root] = DomUtils.getElementsByTagName('svg', tree);
  return {
    attributes: root?.attribs,
    sheet: DomUtils.textContent(DomUtils.getElementsByTagName('style', tree)),
    content: root?.children.map(write).join('') ?? '',
  };
}
