import fc from 'fast-check';
import type { Nodes } from 'mdast';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { markdownToMdast, mdxToMdast } from 'satteri';
import { unified } from 'unified';
import { describe, expect, test } from 'vitest';
import {
  attribute,
  escapeInline,
  fence,
  inlineCode,
  quoteLiteral,
  safeUrl,
} from '../../src/emit/prose/literal.ts';
import { MDX_FEATURES, nodeText, someNode } from '../../src/emit/prose/nodes.ts';
import { withFewestEscapes } from '../../src/emit/prose/unescape.ts';

const RUNS = { seed: 7, numRuns: Number(process.env.PROSE_RUNS ?? 500) };

const PIECES = [
  ...'\\`*_[](){}<>|~$#!&%=+-:."\'@/ \t\n\u00a0é😀a1',
  ...['```', '~~~', '---', '    ', '\n\n', '1. ', 'import ', 'export ', '&amp;', '&#10;'],
  ...['</Text>', '<!--', 'https://example.com/', 'www.example.com', 'me@example.com'],
];
const anyText = fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 20 });
const anyLine = anyText.map((text) => text.replaceAll('\n', ' '));

/** The blocks that the source gives as Markdown, and as MDX inside a component. */
function readings(source: string): Nodes[][] {
  const options = { features: MDX_FEATURES };
  const [element] = mdxToMdast(`<Text>\n\n${source}\n\n</Text>`, options).children;
  return [
    markdownToMdast(source, options).children,
    element?.type === 'mdxJsxFlowElement' ? element.children : [],
  ];
}

const remark = unified().use(remarkParse).use(remarkGfm).freeze();

/** The blocks by our own parser, and by one that has no say in what is escaped. */
function markdownReadings(source: string): Nodes[][] {
  return [
    markdownToMdast(source, { features: MDX_FEATURES }).children,
    remark.parse(source).children,
  ];
}

const visible = (text: string) => text.replace(/\s/g, '');

function holdsOnly(node: Nodes, types: string[]): boolean {
  return !someNode(node, ({ type }) => !types.includes(type));
}

describe('fence', () => {
  test('outruns the backticks inside, and keeps its label to one line', () => {
    expect(fence('```js\nx\n```', 'md')).toBe('````md\n```js\nx\n```\n````');
    expect(fence('x', 'a`\n<b>')).toBe('```a <b>\nx\n```');
    expect(fence('')).toBe('```\n```');
  });

  test('keeps any text exactly', () => {
    fc.assert(
      fc.property(anyText, (text) => {
        for (const blocks of readings(fence(text, 'text'))) {
          expect(blocks).toMatchObject([{ type: 'code', lang: 'text', value: text }]);
        }
      }),
      RUNS,
    );
  });
});

test('inlineCode keeps any line exactly', () => {
  fc.assert(
    fc.property(anyLine, (line) => {
      for (const blocks of readings(inlineCode(line))) {
        expect(blocks).toMatchObject([{ children: [{ type: 'inlineCode', value: line }] }]);
      }
    }),
    RUNS,
  );
});

describe('escapeInline', () => {
  test.for([
    'Fix snake_case in src/a.ts (again)',
    'R&D: "100%" --flag',
    'https://example.com/a_b?c=1&d=2',
  ])('leaves %s alone', (line) => expect(escapeInline(line)).toBe(line));

  test.for([
    ['a paragraph', (line: string) => line, 'paragraph'],
    ['a heading', (line: string) => `## ${line}`, 'heading'],
    ['a link', (line: string) => `[${line}](https://example.com)`, 'paragraph'],
  ] as const)('keeps any line exactly in %s', ([, place, type]) => {
    fc.assert(
      fc.property(anyLine, (line) => {
        for (const blocks of readings(place(escapeInline(line)))) {
          expect(blocks.map(nodeText)).toEqual([line]);
          expect(blocks.every((block) => holdsOnly(block, [type, 'text', 'link']))).toBe(true);
        }
      }),
      RUNS,
    );
  });
});

describe('withFewestEscapes', () => {
  test.for([
    ['export a[0] * 2 {b} | ~/c', 'export a[0] * 2 {b} | ~/c'],
    ['+3 lines, *not* a <b>', '+3 lines, \\*not* a \\<b>'],
    ['[a]: b', '\\[a]: b'],
    ['$5 and $6, #7 but $x$ #tag', '$5 and $6, #7 but \\$x$ \\#tag'],
  ] as const)('writes %s as %s', ([line, expected]) => {
    expect(withFewestEscapes(escapeInline(line))).toBe(expected);
  });

  test.for([
    ['a paragraph', (line: string) => line, ['paragraph']],
    ['a heading', (line: string) => `## ${line}`, ['heading']],
    [
      'a row',
      (line: string) => `- [${line}](https://example.com)`,
      ['list', 'listItem', 'paragraph'],
    ],
  ] as const)('leaves any line as text in %s', ([, place, types]) => {
    fc.assert(
      fc.property(anyLine, (line) => {
        for (const blocks of markdownReadings(withFewestEscapes(place(escapeInline(line))))) {
          expect(visible(blocks.map(nodeText).join(''))).toBe(visible(line));
          expect(blocks.every((block) => holdsOnly(block, [...types, 'text', 'link']))).toBe(true);
        }
      }),
      { ...RUNS, numRuns: RUNS.numRuns / 4 },
    );
  });
});

test('attribute keeps any text exactly', () => {
  fc.assert(
    fc.property(anyText, fc.constantFrom('', '\r', '\r\n'), (start, end) => {
      const value = start + end;
      expect(mdxToMdast(`<Text value=${attribute(value)} />`).children).toMatchObject([
        { attributes: [{ value }] },
      ]);
    }),
    RUNS,
  );
});

describe('quoteLiteral', () => {
  test.for([
    'export the list',
    'is a[0] * 2 < b_ in ~/c, for $5 {or} #12?',
    'see https://example.com/~a/_b',
  ])('quotes %s as typed, with its line breaks', (line) => {
    expect(quoteLiteral(`${line}\nplease\n\nthanks`)).toBe(`> ${line}  \n> please\n>\n> thanks`);
  });

  test.for([
    'if x:\n  y()',
    'line\n'.repeat(50),
    'word '.repeat(1000),
    'keep <style>',
    '- a `b`',
    '100%% [[c]]',
  ])('fences what was pasted or would be misread %#', (text) => {
    expect(quoteLiteral(text)).toBe(fence(text, 'text'));
  });

  test('keeps every visible character of any text, in one block', () => {
    const types = ['blockquote', 'paragraph', 'text', 'break', 'link', 'code'];
    fc.assert(
      fc.property(anyText, (text) => {
        for (const blocks of markdownReadings(quoteLiteral(text))) {
          expect(blocks.map(nodeText).map(visible)).toEqual([visible(text)]);
          expect(blocks.every((block) => holdsOnly(block, types))).toBe(true);
        }
      }),
      RUNS,
    );
  });
});

test.for([
  ['https://example.com/a?b=c#d', 'https://example.com/a?b=c#d'],
  ['HTTP://example.com/a (b)', 'HTTP://example.com/a%20%28b%29'],
  ['mailto:me@example.com', 'mailto:me@example.com'],
  ['javascript:alert(1)', undefined],
  [' java\nscript:alert(1)//https://example.com', undefined],
  ['data:text/html,x', undefined],
  ['//example.com', undefined],
  ['https:relative', undefined],
  ['./notes.md', undefined],
] as const)('safeUrl(%j) is %j', ([url, expected]) => {
  expect(safeUrl(url)).toBe(expected);
});
