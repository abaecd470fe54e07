import { join } from 'node:path';
import { wcagContrast } from 'culori';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { accentCss } from '../../src/emit/theme/accent.ts';
import { loadTheme } from '../../src/pipeline/theme/theme.ts';
import { readText } from '../../src/util/files.ts';
import { openRoot, writeFiles } from '../support/ingest.ts';
import { checkout } from '../support/stemma.ts';

async function themeOf(config, files = {}) {
  const root = writeFiles({ 'stemma.config.json': JSON.stringify(config), ...files });
  return loadTheme((await openRoot(root)).run.workspace, '/team/');
}

/** A token's value in the light theme, and in the dark one. */
const valuesOf = (token, css) => css.match(new RegExp(`(?<=--${token}: ?)#\\w+`, 'g'));

test('any accent is readable on every ground, in both themes', () => {
  const tokens = readText(join(checkout, 'src/site/styles/tokens.css'));
  const hex = fc.nat(0xffffff).map((value) => `#${value.toString(16).padStart(6, '0')}`);
  const examples = ['yellow', 'White', '#000', 'oklch(1.2 0.4 none)'].map((colour) => [colour]);
  const isReadable = (css) =>
    [0, 1].every((theme) => {
      const value = (token) => valuesOf(token, css + tokens)[theme];
      const grounds = ['paper', 'paper-raised', 'accent-soft'].map((one) => ['accent', one]);
      return [...grounds, ['ink-soft', 'accent-soft']].every(
        ([text, ground]) => wcagContrast(value(text), value(ground)) >= 4.5,
      );
    });
  fc.assert(
    fc.property(hex, (colour) => isReadable(accentCss(colour))),
    { examples, numRuns: 30 },
  );
});

test('an accent is changed only in the theme where it could not be read', () => {
  expect(valuesOf('accent', accentCss('#0b6e4f'))).toEqual(['#0b6e4f', '#51a583']);
  expect(valuesOf('accent', accentCss('gold'))).toEqual(['#7b6700', '#ffd700']);
});

test("a style sheet keeps the addresses of the page's parts and of the host's files", async () => {
  const css = 'a{fill:url(#dots);background:url(/paper.png)}';
  const { files } = await themeOf({ styleSheet: 'a.css' }, { 'a.css': css });
  expect(String(files.get('/~theme/style.css'))).toBe(
    'a{fill:url("#dots");background:url("/paper.png")}',
  );
});

test("the introduction's private comments are left out", async () => {
  const { settings } = await themeOf({ introduction: 'A %%[b](javascript:b)%% `%%c`' });
  expect(settings.introduction?.trim()).toBe('<p>A  <code>%%c</code></p>');
});

test.for([
  [{ logo: 'gone.png' }, '', /"logo": there is no file .*gone\.png/],
  [{ darkLogo: 'a.css' }, 'a{}', /"darkLogo": .*a\.css is not an image/],
  [{ accent: 'red;}' }, '', /"accent": "red;}" is not a colour/],
  [{ headerLinks: [{ label: 'x', url: 'javascript:x' }] }, '', /"headerLinks.0.url": is not an/],
  [{ headerLinks: [{ label: 'x', url: 'example.org' }] }, '', /"headerLinks.0.url": is not an/],
  [{ introduction: '[x](javascript:x)' }, '', /"introduction": the link to "javascript:x" is not/],
  [{ styleSheet: 'a.css' }, '\n..a{}', /a\.css:2: Expected identifier/],
  [{ styleSheet: 'a.css' }, '@import "gone.css";', /a\.css: there is no file .*gone\.css/],
  [{ styleSheet: 'a.css' }, '@import "https://f.example/a";', /not https:\/\/f\.example\/a/],
  [{ styleSheet: 'a.css' }, '\na{mask:url(//f.example/a)}', /a\.css:2: pages load only files of/],
  [{ styleSheet: 'a.css' }, 'a{mask:url(stemma.config.json)}', /is neither a font nor an image/],
])('%j with %j is refused', async ([config, css, fault]) => {
  await expect(themeOf(config, { 'a.css': css })).rejects.toMatchObject({
    message: expect.stringMatching(fault),
    hint: expect.any(String),
  });
});
