import fc from 'fast-check';
import type { Nodes } from 'hast';
import { hastToHtml, markdownToHast, mdxToHast, mdxToJs } from 'satteri';
import { describe, expect, test } from 'vitest';
import { fence } from '../../src/emit/prose/literal.ts';
import { MDX_FEATURES } from '../../src/emit/prose/nodes.ts';
import { inertProse } from '../../src/emit/prose/prose.ts';

const RUNS = { seed: 7, numRuns: Number(process.env.PROSE_RUNS ?? 1000) };

/** Any definition, footnote or open construct that spilled would change how this reads. */
const NEXT_MESSAGE = 'Next [label] [^1] --> `end`';
const NEXT_HTML = '<p>Next [label] [^1] --&gt; <code>end</code></p>';

const childrenOf = (node: Nodes): Nodes[] => ('children' in node ? node.children : []);
const descendants = (node: Nodes): Nodes[] => [node, ...childrenOf(node).flatMap(descendants)];
const isNotSpacing = (node: Nodes) => node.type !== 'text' || node.value.trim() !== '';

/** The text's blocks on a page and in an export, once each is seen to be inert and contained. */
function publish(text: string): { page: Nodes[]; exported: Nodes[] } {
  const { mdx, markdown } = inertProse(text);
  const file = `---\nid: a\n---\n\n<Reply>\n\n${mdx}\n\n</Reply>\n\n${NEXT_MESSAGE}\n`;
  expect(() => mdxToJs(file)).not.toThrow();
  const [reply, ...afterReply] = childrenOf(mdxToHast(file, { features: MDX_FEATURES })).filter(
    isNotSpacing,
  );
  expect(hastToHtml(afterReply)).toBe(NEXT_HTML);
  const page = reply ? childrenOf(reply).filter(isNotSpacing) : [];

  const exported = childrenOf(markdownToHast(`${markdown}\n\n${NEXT_MESSAGE}\n`)).filter(
    isNotSpacing,
  );
  expect(hastToHtml(exported.splice(-1))).toBe(NEXT_HTML);

  expect([...page, ...exported].flatMap(descendants).filter(isLive)).toEqual([]);
  return { page, exported };
}

function isLive(node: Nodes): boolean {
  if (node.type !== 'element') return node.type !== 'text';
  if (node.tagName === 'a') return !/^(https?:\/\/|mailto:)/i.test(String(node.properties.href));
  return node.tagName === 'img' || node.tagName === 'section';
}

function html(blocks: Nodes[]): string {
  return hastToHtml(blocks)
    .replace(/(?<=>)\n(?=<)/g, '')
    .replaceAll('&quot;', '"');
}

describe('shows', () => {
  test.for([
    ['a tag', 'keep the <style> block', '<p>keep the &lt;style&gt; block</p>'],
    [
      'a block of HTML',
      '<script>\nrun({a})\n\nafter',
      '<p>&lt;script&gt;\nrun({a})</p><p>after</p>',
    ],
    ['an unclosed comment', '<!-- a\nb', '<p>&lt;!-- a\nb</p>'],
    ['the closing tag of its component', '</Reply>', '<p>&lt;/Reply&gt;</p>'],
    ['a comparison', 'a <= b <3', '<p>a &lt;= b &lt;3</p>'],
    ['braces', '{no one/a team}', '<p>{no one/a team}</p>'],
    ['an import', "import x from 'y'", "<p>import x from 'y'</p>"],
    ['an export', 'a\n\nexport const b = 1', '<p>a</p><p>export const b = 1</p>'],
    ['a leading rule', '---\n\na\n\n---', '<p>---</p><p>a</p><hr>'],
    [
      'frontmatter',
      '---\nname: a\n---\nb',
      '<pre><code class="language-yaml">---\nname: a\n---\n</code></pre><p>b</p>',
    ],
    ['a leading rule after a blank line', ' \n---', '<p>---</p>'],
    ['punctuation', '--flag "quotes" $5 and $6...', '<p>--flag "quotes" $5 and $6...</p>'],
    ['tildes', '~/a and ~/b, ~5~ but ~~c~~', '<p>~/a and ~/b, ~5~ but <del>c</del></p>'],
    ['line ends', 'a\r\nb', '<p>a\nb</p>'],
    ['an unclosed fence', '```js\n{a}', '<pre><code class="language-js">{a}\n</code></pre>'],
    ['a fence in a fence', '````\n```\na\n```\n````', '<pre><code>```\na\n```\n</code></pre>'],
    [
      'an indented fence in a fence',
      '> ```\n>     ```\n> {a}',
      '<blockquote><pre><code>    ```\n{a}\n</code></pre></blockquote>',
    ],
    ['indented code', '    <a>', '<pre><code>&lt;a&gt;\n</code></pre>'],
    [
      'prose after an opening fence',
      '```So it fails\na\n```',
      '<p>So it fails</p><pre><code>a\n</code></pre>',
    ],
    [
      'prose around fences',
      'See:```go\na\n```Then it *ends*.',
      '<p>See:</p><pre><code class="language-go">a\n</code></pre><p>Then it <em>ends</em>.</p>',
    ],
    ['a footnote', 'a[^1]\n\n[^1]: b', '<p>a[1]</p><p>[1] b</p>'],
    ['an unused definition', '[label]: string', '<p>[label]: string</p>'],
    [
      'a reference',
      '[a][label]\n\n[label]: mailto:b',
      '<p><a href="mailto:b">a</a></p><p>[label]: mailto:b</p>',
    ],
    [
      'a long row',
      '|a|\n|-|\n|b|c|',
      '<table><thead><tr><th>a</th><th></th></tr></thead><tbody><tr><td>b</td><td>c</td></tr></tbody></table>',
    ],
    [
      'numbers that jump',
      '2. a\n5. b',
      '<ol start="2"><li>a</li></ol><ol start="5"><li>b</li></ol>',
    ],
    ['a missing image', '![](./missing.svg)', '<p><code>./missing.svg</code></p>'],
    [
      'a remote image',
      '![](https://host/p.png)',
      '<p><a href="https://host/p.png">https://host/p.png</a></p>',
    ],
    [
      'a badge',
      '[![a](https://host/p.png)](https://host)',
      '<p><a href="https://host">a (<code>https://host/p.png</code>)</a></p>',
    ],
    ['a script address', '[x](javascript:alert(1))', '<p>x (<code>javascript:alert(1)</code>)</p>'],
    ['a relative link', '[the guide](docs/a.md)', '<p>the guide (<code>docs/a.md</code>)</p>'],
    [
      'code that looks like a link',
      'on[name](event) <std::map>',
      '<p>on[name](event) &lt;std::map&gt;</p>',
    ],
    ['an autolink', '<https://host/a>', '<p><a href="https://host/a">https://host/a</a></p>'],
    ['headings', '## a\n##### b\n# c\nd\n-', '<h3>a</h3><h4>b</h4><h3>c</h3><h4>d</h4>'],
    ['nothing', ' \n', ''],
  ] as const)('%s', ([, text, expected]) => {
    const { page, exported } = publish(text);
    expect(html(page)).toBe(expected);
    expect(html(exported)).toBe(expected);
  });
});

test('starts headings at the level asked for', () => {
  expect(inertProse('# a\n### b', { topHeading: 2 }).mdx).toBe('## a\n\n### b');
});

test('escapes only the blocks that need it, and only where they need it', () => {
  expect(inertProse('* a[0] * 2 in ~/b\n\nUse {c}')).toEqual({
    mdx: '* a[0] * 2 in ~/b\n\nUse \\{c}',
    markdown: '* a[0] * 2 in ~/b\n\nUse {c}',
  });
});

test("opens none of Obsidian's comments, maths or embeds", () => {
  expect(inertProse('100%% of $$ ![[a]]').markdown).toBe('100%\\% of $\\$ !\\[\\[a]]');
});

test.for([
  ['So:\n$$\na_1 \\\\ *b*\n$$\nand', 'So:\n\n```math\na_1 \\\\ *b*\n```\n\nand'],
  ['- $$\\{a\\}$$', '- ```math\n  \\{a\\}\n  ```'],
  ['> \\[ a <\n> b^2 \\]', '> ```math\n> a <\n> b^2\n> ```'],
])('the display maths %j keeps its TeX on a page and in an export', ([text, mdx]) => {
  expect(inertProse(text)).toEqual({ mdx, markdown: mdx.replace(/```(?:math)?/g, '$$$$') });
});

test.for(['<img src=a>', '![a](https://host/b)', 'a %% b'])(
  'an export keeps the formula %j in a fence',
  (tex) => expect(inertProse(`$$${tex}$$`).markdown).toBe(fence(tex, 'math')),
);

test.for(['$a$ and $$b$$', '$$ or $$$', '\\[a note\\]', '```sql\n$$\na\n$$\n```', '$$\n\na\n$$'])(
  '%j has no display maths',
  (text) => expect(inertProse(text).mdx).not.toContain('math'),
);

test.for([
  ['5,000 nested quotes', `${'>'.repeat(5000)} a`],
  [
    'deeply indented lists',
    Array.from({ length: 100 }, (_, at) => `${'  '.repeat(at)}- a`).join('\n'),
  ],
  ['a table of 20,000 rows', `|a|b|\n|-|-|${'\n|c|d|'.repeat(20_000)}`],
  [
    'a table that would widen to a million cells',
    `|a|\n|-|\n${'|b'.repeat(1000)}${'\n|c|'.repeat(1000)}`,
  ],
  ['a 5 MB line', 'a'.repeat(5_000_000)],
  ['thousands of brackets', '['.repeat(20_000)],
  ['thousands of stars', `${'*'.repeat(1900)}a${'*'.repeat(1900)}`],
  ['a hundred thousand spans', `${'*a* '.repeat(100)}\n\n`.repeat(400).trimEnd()],
  ['a word of addresses', 'www.a_'.repeat(3000)],
] as const)('shows %s plainly', ([, text]) => {
  const plain = fence(text, 'text');
  expect(inertProse(text)).toEqual({ mdx: plain, markdown: plain });
});

test('any text stays inert, ends with its message and loses no word', () => {
  const syntax = fc.constantFrom(
    ...'\\`*_[](){}<>|~#!&:"\t😀',
    ...[
      ' ',
      ' ',
      '\n',
      '\n',
      '\n\n',
      '    ',
      '**',
      '~~',
      '\n```',
      '```',
      '\n~~~',
      '\n---\n',
      '\n=\n',
    ],
    ...['\n> ', '\n- ', '\n  - ', '\n1. ', '- [ ] ', '\n# ', '\n|-|\n', '\nimport ', '\nexport '],
    ...[
      '<a>',
      '</Reply>',
      '<script>',
      '<!--',
      '&lt;',
      '&#123;',
      '![',
      '](',
      '[^1]',
      '\n[^1]: ',
      '[label]',
      '\n[label]: ',
    ],
    ...['https://host/', 'www.host.com', 'javascript:', 'me@host.com'],
  );
  const pieces = fc.array(fc.oneof({ arbitrary: syntax, weight: 3 }, fc.constant(undefined)), {
    maxLength: 40,
    size: 'max',
  });

  fc.assert(
    fc.property(pieces, (parts) => {
      const text = parts.map((part, at) => part ?? `word${at}x`).join('');
      const words = text.match(/word\d+x/g) ?? [];
      for (const blocks of Object.values(publish(text))) {
        const shown = html(blocks);
        expect(words.filter((word) => !shown.includes(word))).toEqual([]);
      }
    }),
    RUNS,
  );
});
