// Mermaid writes plain, escaped XML. This copies from it only what is known to be inert, so that
// safety does not rest on Mermaid's own checks.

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

const TOKEN = /<(\/?)([\w:-]+)((?:\s+[\w:-]+="[^"<>]*")*)\s*(\/?)>|[<>]/g;
const FUNCTIONS = words(`var rgb rgba hsl hsla color color-mix oklch oklab light-dark calc clamp min
  max translate rotate scale matrix skewX skewY`);

export type SvgAttributes = Map<string, string>;

export function readAttributes(text: string): SvgAttributes {
  const pairs = [...text.matchAll(/([\w:-]+)="([^"]*)"/g)];
  return new Map(pairs.map(([, name = '', value = '']) => [name, value]));
}

/** Values must be escaped already. */
export function writeAttributes(attributes: Iterable<[string, string]>): string {
  return [...attributes].map(([name, value]) => ` ${name}="${value}"`).join('');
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

export function inertAttributes(attributes: SvgAttributes, id: string): [string, string][] {
  return [...attributes].filter(([name, value]) => {
    if (name === 'id') return isOwnId(value, id);
    const reference = /^url\(#(.*)\)$/.exec(value)?.[1];
    if (!ATTRIBUTES.has(name)) return false;
    return reference === undefined ? isInertValue(value) : isOwnId(reference, id);
  });
}

/** The inside of an `<svg>` without its links (unless trusted), images, animation and classes. */
export function inertContent(content: string, id: string, trusted: boolean): string {
  let isInCurrent = false;

  function attributesOf(tag: string, attributes: SvgAttributes): [string, string][] {
    const kept = inertAttributes(attributes, id);
    if (!trusted) return kept;
    if (tag === 'a') {
      kept.push(['href', attributes.get('href') ?? '']);
      if (isInCurrent) kept.push(['aria-current', 'true']);
    }
    const classes = attributes.get('class')?.split(' ') ?? [];
    if (classes.includes('node')) isInCurrent = classes.includes('current');
    const known = classes.flatMap((name) => TRUSTED_CLASSES.get(name) ?? []);
    return known.length > 0 ? [...kept, ['class', known.join(' ')]] : kept;
  }

  return content.replace(
    TOKEN,
    (token, closing: string, tag: string | undefined, attributes: string, empty: string) => {
      if (tag === undefined) return token === '<' ? '&lt;' : '&gt;';
      if (!ELEMENTS.has(tag) && !(trusted && tag === 'a')) return '';
      if (closing) return `</${tag}>`;
      const kept = attributesOf(tag, readAttributes(attributes));
      return `<${tag}${writeAttributes(kept)}${empty}>`;
    },
  );
}
