import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { compiledEntry } from '../../../scripts/compile.mjs';
import { renderPage } from '../../../src/pipeline/build/render.ts';

const bundle = fileURLToPath(new URL('site', await compiledEntry()));

/** A page whose MDX is in no file. Drawing its diagram lets other renders run in between. */
async function render(name) {
  const route = '/directories/orchard/';
  const page = {
    kind: 'directory',
    route,
    title: 'orchard',
    mdx: 'directories/orchard.mdx',
    page: 1,
    routes: [route],
    self: { sessions: 1 },
    tokens: 0,
    checkouts: [],
    months: [],
    families: [],
    files: [],
  };
  const mdx = [
    `\`\`\`mermaid\nflowchart LR\n  ${name} --> Harvest\n\`\`\``,
    `<Sessions>\n<Session href="/sessions/1/" title="Picking ${name}" />\n</Sessions>`,
  ].join('\n\n');
  const settings = {
    title: `All ${name}`,
    timeZone: 'UTC',
    theme: { headerLinks: [] },
    base: `/${name}/`,
    origin: `https://${name}.example`,
  };
  return new TextDecoder().decode(await renderPage({ page, settings, mdx }, bundle));
}

test('pages that render at once each keep their own settings and MDX', async () => {
  const [apples, pears] = await Promise.all([render('apples'), render('pears')]);
  for (const [html, own, other] of [
    [apples, 'apples', 'pears'],
    [pears, 'pears', 'apples'],
  ]) {
    expect(html).toContain(`<title>orchard · All ${own}</title>`);
    expect(html).toContain(`href="https://${own}.example/${own}/directories/orchard/"`);
    expect(html).toContain(`href="/${own}/sessions/1/"`);
    expect(html).toContain(`Picking ${own}`);
    expect(html).toContain(`<link rel="stylesheet" href="/${own}/_astro/`);
    expect(html).toContain(`<script type="module" src="/${own}/_astro/`);
    expect(html).not.toContain(other);
    expect(html).toBe(await render(own));
  }
});
