import { expect, test } from 'vitest';
import { drawDiagram } from '../../src/emit/diagram/draw.ts';
import { sanitiseSvg } from '../../src/emit/diagram/markup.ts';

const ACTIVE =
  /<(?:a|script|style|image|foreignObject|animate\w*)\b|\s(?:href|class|on\w+)=|url\((?!#)/;
const drawUntrusted = (source: string) => drawDiagram(source, 'd', { trusted: false });

test.for([
  'flowchart LR\n subgraph S\n A --> B\n end',
  'sequenceDiagram\n Ana->>Bo: Hello',
  'classDiagram\n Gauge <|-- Buoy',
  'erDiagram\n PORT ||--o{ GAUGE : has',
  'stateDiagram-v2\n [*] --> Rising',
  'pie\n "Ebb": 1\n "Flood": 2',
  'gantt\n dateFormat YYYY-MM-DD\n Survey :2026-01-01, 3d',
])('follows the theme, the same every time, with no style sheet: %s', async (source) => {
  const svg = (await drawUntrusted(source)) ?? '';
  expect(svg).toContain('var(--ink');
  expect(svg).not.toMatch(ACTIVE);
  expect(svg).not.toContain('role="img"');
  for (const [, name] of svg.matchAll(/var\((--_\w+)\)/g)) expect(svg).toContain(`${name}:`);
  expect(await drawUntrusted(source)).toBe(svg);
});

test.for([
  'flowchart LR\n A --> B\n click A href "https://example.invalid/"\n click B href "/sessions/"',
  'flowchart LR\n A\n click A "javascript:void(0)"',
  'flowchart LR\n A@{ img: "https://example.invalid/a.png", label: "x" }',
  'flowchart LR\n A["<img src=x onerror=y> <a href=/z>z</a> <script>1</script>"]',
  'flowchart LR\n A:::site-header\n classDef site-header position:fixed,display:none',
  '%%{init: {"securityLevel": "loose", "themeCSS": "body{display:none}"}}%%\nflowchart LR\n A',
  '---\nconfig:\n  fontFamily: "x;position:fixed"\n  themeVariables:\n    mainBkg: url(//example.invalid)\n---\nflowchart LR\n A',
  'flowchart LR\n A e@--> B\n e@{ animate: true }',
  'classDiagram\n class A\n link A "https://example.invalid/"',
  'sequenceDiagram\n participant A\n link A: Home @ https://example.invalid/\n A->>A: x',
])('stays inert: %s', async (source) => {
  const svg = await drawUntrusted(source);
  const tags = svg?.match(/<[^>]*>/g)?.join('');
  expect(tags).toMatch(/^<svg /);
  expect(tags).not.toMatch(ACTIVE);
  expect(tags).not.toMatch(/example\.invalid|position|display/);
});

test('markup that Mermaid should never write is dropped too', async () => {
  const inside =
    '<g onclick="x" id="main" style="position:fixed" fill="url(//h)"><script>1</script><b x=1>2 > 1</g>';
  expect((await sanitiseSvg(`<svg>${inside}</svg>`, 'd', false)).content).toBe('<g>12 &gt; 1</g>');
  const link = `<svg><a href='/" onclick="x'><!-- <b> --></a></svg>`;
  expect((await sanitiseSvg(link, 'd', true)).content).toBe(
    '<a href="/&quot; onclick=&quot;x"></a>',
  );
});

test('entities and empty elements stay as Mermaid wrote them', async () => {
  const inside = '<path d="M0 0"/><g></g><text>&#39;a&#39; &amp; &quot;b&quot;</text>';
  expect(await sanitiseSvg(`<svg x="1"><style>g{}</style>${inside}</svg>`, 'd', false)).toEqual({
    attributes: { x: '1' },
    sheet: 'g{}',
    content: inside,
  });
});

test('a diagram with colours of its own is drawn on white in both themes', async () => {
  const svg = await drawUntrusted('flowchart LR\n A\n style A fill:#fdd');
  expect(svg).toContain('background:#fff');
  expect(svg).not.toContain('var(');
});

test('a standalone file needs nothing from a page', async () => {
  const source = 'flowchart LR\n A --> B\n click A href "/a/"';
  const svg = await drawDiagram(source, 'd', { trusted: true, standalone: true });
  expect(svg).toMatch(/^<svg xmlns="http:\/\/www.w3.org\/2000\/svg"/);
  expect(svg).toContain('<a href="/a/">');
  expect(svg).not.toContain('var(');
});

const names = (letter: string, length = 60) =>
  Array.from({ length }, (_, at) => letter + at).join(' & ');

test.for([
  ['empty', ''],
  ['not Mermaid', 'Dear diary'],
  ['broken', 'flowchart LR\n A --> [('],
  ['too long', `flowchart LR\n${'A --> B\n'.repeat(100_000)}`],
  ['too dense', `flowchart LR\n ${names('a')} --> ${names('b')}`],
  ['too wide', `flowchart LR\n ${names('a', 140).replaceAll('&', '-->')}`],
])('a source that is %s is not drawn', async ([, source = '']) => {
  expect(await drawUntrusted(source)).toBeUndefined();
});
