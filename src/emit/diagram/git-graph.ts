// Mermaid's git graph has no links and cannot fit a label to the screen, so it draws only the
// lines and points. The page sets a row of text beside each point.
import type { InitializeConfig } from 'mermaid';
import { DIAGRAM_LIMITS } from './draw.ts';
import { sanitiseSvg, writeAttributes } from './markup.ts';

/** Points lie 50 units apart either way. With a margin of half that, each has an equal cell. */
const HALF_CELL = 25;
const RADIUS = 8;

const CONFIG: InitializeConfig = {
  theme: 'default',
  // A branch's name widens its lane even when it is not shown.
  themeVariables: { fontSize: '0.01px', gitCommitRadius: RADIUS },
  gitGraph: {
    showBranches: false,
    showCommitLabel: false,
    rotateCommitLabel: false,
    diagramPadding: HALF_CELL - RADIUS,
  },
  output: { cssVariables: false },
  deterministic: true,
  securityLevel: 'strict',
  limits: DIAGRAM_LIMITS.trusted,
};

/** An SVG that stretches to the size that the page gives it. */
export async function drawGitGraph(source: string): Promise<string> {
  const { render } = await import('mermaid');
  const { svg } = await render('graph', source, { config: CONFIG });
  const { attributes, content } = await sanitiseSvg(svg, 'graph', true);
  const own = writeAttributes([
    ['viewBox', attributes?.viewBox ?? ''],
    ['preserveAspectRatio', 'none'],
    ['aria-hidden', 'true'],
  ]);
  return `<svg${own}>${content}</svg>`;
}
