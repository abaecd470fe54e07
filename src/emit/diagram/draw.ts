import type { InitializeConfig, RenderResult } from 'mermaid';
import { inertAttributes, sanitiseSvg, writeAttributes } from './markup.ts';
import { themeDeclarations } from './theme.ts';

export interface DiagramOptions {
  /** Written by us, not found in a transcript. Only then are its links kept. */
  trusted: boolean;
  /** A file of its own, in fixed colours, instead of markup for a page. */
  standalone?: boolean;
  /** In small type, with little space. */
  small?: boolean;
}

/** Past any of these a diagram is not drawn. Lengths are in characters. */
export const DIAGRAM_LIMITS = {
  untrusted: {
    maxSourceLength: 20_000,
    maxNodes: 150,
    maxEdges: 200,
    maxDepth: 12,
    maxLayoutWork: 200_000,
    maxOutputLength: 500_000,
  },
  trusted: {
    maxSourceLength: 2_000_000,
    maxNodes: 2_000,
    maxEdges: 2_000,
    maxOutputLength: 10_000_000,
  },
};

/** In pixels, either way. */
const LARGEST_UNTRUSTED = 20_000;
/** Text is unreadable below this, so a wider diagram scrolls instead. */
const SMALLEST_SCALE = { usual: 0.75, small: 0.9 };

const COMPACT: InitializeConfig = {
  flowchart: { nodeSpacing: 16, rankSpacing: 36, padding: 10, wrappingWidth: 180 },
};

const SMALL: InitializeConfig = {
  flowchart: { nodeSpacing: 6, rankSpacing: 30, padding: 5, wrappingWidth: 120, diagramPadding: 3 },
};

function configOf({ trusted, small }: DiagramOptions, followsPage: boolean): InitializeConfig {
  return {
    ...(trusted && (small ? SMALL : COMPACT)),
    theme: followsPage ? 'auto' : 'default',
    // The palettes that tint each box differently have no dark values.
    themeVariables: {
      strokeWidth: 1.25,
      borderColorArray: [],
      bkgColorArray: [],
      ...(small && { fontSize: '12px' }),
    },
    output: { cssVariables: followsPage },
    deterministic: true,
    securityLevel: 'strict',
    secure: ['theme', 'themeVariables', 'themeCSS', 'darkMode', 'fontFamily', 'altFontFamily'],
    limits: trusted ? DIAGRAM_LIMITS.trusted : DIAGRAM_LIMITS.untrusted,
  };
}

/** Colours that an author picked were picked against white, and do not follow the theme. */
function hasOwnColours(svg: string): boolean {
  return / fill="(?!none"|transparent"|currentColor"|var\(|url\()/.test(svg);
}

async function finish(
  drawing: RenderResult,
  id: string,
  { trusted, small }: DiagramOptions,
  followsPage: boolean,
): Promise<string> {
  const { svg, diagramType } = drawing;
  const { attributes, sheet, content: inside } = await sanitiseSvg(svg, id, trusted);
  // Without the space, the lines of a label run together when they are read aloud.
  const content = inside.replaceAll('</tspan><tspan x=', '</tspan> <tspan x=');
  const width = Math.ceil(drawing.width);
  const root = { ...attributes, width: String(width), height: String(Math.ceil(drawing.height)) };
  const inherited = writeAttributes(inertAttributes(root, id));
  const style = followsPage
    ? themeDeclarations(attributes?.style ?? '', sheet, inherited + content)
    : ['background:#fff', 'color:#000'];
  const own = writeAttributes([
    ['xmlns', 'http://www.w3.org/2000/svg'],
    ['id', id],
    // An image's text and links would be hidden from assistive technology.
    ['role', 'group'],
    ['aria-label', trusted ? 'Diagram' : `Diagram: ${diagramType.replace(/\W+/g, ' ')}`],
    [
      'style',
      [
        `min-width:${Math.round(width * SMALLEST_SCALE[small ? 'small' : 'usual'])}px`,
        ...style,
      ].join(';'),
    ],
  ]);
  return `<svg${own}${inherited}>${content}</svg>`;
}

/**
 * Mermaid source as SVG markup, the same every time, or nothing if it is invalid or too large.
 * `id` must be unique on the page.
 */
export async function drawDiagram(
  source: string,
  id: string,
  options: DiagramOptions,
): Promise<string | undefined> {
  const { trusted, standalone = false } = options;
  const { maxSourceLength } = trusted ? DIAGRAM_LIMITS.trusted : DIAGRAM_LIMITS.untrusted;
  if (source.length > maxSourceLength) return undefined;

  const { render, MermaidError } = await import('mermaid');
  const scope = id.replace(/[^\w-]/g, '_').replace(/^(?![a-z])/i, 'd');
  // A Gantt chart marks today, which would differ from build to build.
  const draw = (followsPage: boolean) =>
    render(scope, source, { config: configOf(options, followsPage), now: 0 });

  try {
    const drawing = await draw(!standalone);
    if (!trusted && !(Math.max(drawing.width, drawing.height) <= LARGEST_UNTRUSTED))
      return undefined;
    if (standalone || !hasOwnColours(drawing.svg))
      return await finish(drawing, scope, options, !standalone);
    return await finish(await draw(false), scope, options, false);
  } catch (error) {
    if (error instanceof MermaidError || !trusted) return undefined;
    throw error;
  }
}
