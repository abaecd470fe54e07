import { hastToHtml } from 'satteri';
import { describe, expect, test } from 'vitest';
import { targetAt } from '../../src/emit/notes/addresses.ts';
import { withoutComments } from '../../src/emit/notes/comments.ts';
import { isMarked } from '../../src/emit/notes/frontmatter.ts';
import { parseNote } from '../../src/emit/notes/parse.ts';
import { noteSource } from '../../src/emit/notes/source.ts';
import { elementsOf, MATHS_CLASSES, shownText } from '../../src/emit/notes/tree.ts';
import { mathsHtml } from '../../src/site/mdx/maths.ts';

describe.for(['a.md', 'a.mdx'])('in %s', (path) => {
  const uncommented = (text) => withoutComments(noteSource(path, text));
  async function read(text) {
    const { source } = uncommented(text);
    const note = await parseNote(path, source.text, source.lines);
    expect(note.faults).toEqual([]);
    return note;
  }

  test.for([
    ['a %%x%% b %%y%%', 'a  b '],
    ['a\n%%\nx\n\n# y\n%%\nb', 'a\nb'],
    ['> a\n> %%\n> x\n> %%\n> b', '> a\n> b'],
    ['5%%%x%% and %%%%b', '5% and b'],
    ['![a%%x%%](b.png) https://example.org%%y%%', '![a](b.png) https://example.org'],
    ['%% a ` tick %% b %%x%% `c`', ' b  `c`'],
    ['%% use `%%time` here %% b', ' b'],
    ['%%\n```mermaid\n%% x\ny\n```\n%%\nb', 'b'],
    ['%%\n```\n%%\nb %%x%%\n```\n%%c\n```', 'b \n```\n%%c\n```'],
    ['- a\n%%\n\nx\n\n%%\n\n    %%y%%', '- a\n\n    '],
    ['%% { <b %% a `%%b%%`', ' a `%%b%%`'],
    ['a %%x\n\ny', 'a '],
    ['$a %% x$ b %%x%% c', '$a$ b  c'],
    ['$$\na %% x\nb %% x\n%%\nx\n%%\n$$\n%%\nx\n%%\nc', '$$\na\nb\n$$\nc'],
    ['$a %%x$ x%% b', '$a  b'],
    ['%% $$ %% a %%x $$\nx%% b', ' a  b'],
    ['[a](https://example.org/a%%b) c %%x%%', '[a](https://example.org/a%%b) c '],
    ['https://example.org/5%%20a b %%x%%', 'https://example.org/5%%20a b '],
    ['https://example.org%%add\nx%% a', 'https://example.org a'],
    ['C:\\a\\%%x%% b', 'C:\\a\\'],
    ['$5 %%x 6$ x\nx%% b', '$5 '],
    ['a %%x%%\n\n5%% b %%x%% c', 'a \n\n5'],
    ['a\n%% x\n\nb\n\n%%\nx\n%%\nc', 'a\n'],
  ])('a comment goes from %j', ([text, left]) => expect(uncommented(text).source.text).toBe(left));

  test.for([
    '`%%a%%` and `%%`',
    '```python\n%%time\n```\n\n~~~\n%% b\n~~~',
    '<code>%%a%%</code>\n\n<pre>\n%%b\n</pre>',
    '100\\%% and 5%\\%',
  ])('%j has no comment', (text) => expect(uncommented(text).source.text).toBe(text));

  test('a line is reported by its number in the file', async () => {
    const text = '---\ntitle: A %%x%%\n---\n%%\n\n%%\n[[a]] %%\n%%\n$$\nb\n$$ c^[d\n[[e]]]\n[[f]]';
    const { title, citations } = await read(text);
    expect(title).toBe('A');
    expect(citations.map(({ typed, line }) => [typed, line])).toEqual([
      ['[[a]]', 7],
      ['[[f]]', 13],
      ['[[e]]', 9],
    ]);
    expect(uncommented('%%a%%\n\n5%% b\n\n%%c%%').warnings).toMatchObject([{ line: 3 }]);
  });

  test.for([
    ['$a_1 * b_1$, the $n$th and $\\{x\\} < \\$$', ['a_1 * b_1', 'n', '\\{x\\} < \\$']],
    [
      '$$\\begin{a}\nx \\\\\n\n- y\n\\end{a}$$\n\nb $$c$$',
      ['\\begin{a}\nx \\\\\n\n- y\n\\end{a}', 'c'],
    ],
    ['> $$\n> a\n> > b\n> $$', ['a\n> b']],
    ['| a |\n|-|\n| $|x|$ |', ['|x|']],
    ['It costs $5, so $[[x]]$', ['[[x]]']],
    ['$5 and $10, $5-$10, US$5/US$6', []],
    ['5$ or 6$, $$ or $$$', []],
    ['$6, 5$\n\nUS$5 or 5$\n\n$1.5k (or about 4$)\n\n| $5 | 6$ |\n|-|-|', []],
    ['$5$ $1, 2, 3$ $2 x$ $3 - 4$ $2 \\times 3$', ['5', '1, 2, 3', '2 x', '3 - 4', '2 \\times 3']],
    ['"$a" and "$b", \'$c\' or \'$d\', $e ($f), ${1}${2}', []],
    ['\\$a$, $HOME/$USER:$PATH, `$a` and `b$`', []],
    ['[a](https://example.org/?$a&$b) https://example.org/?$a&$b', []],
  ])('the maths of %j', async ([text, formulas]) => {
    const isMaths = ({ properties }) =>
      Object.values(MATHS_CLASSES).includes(String(properties.className));
    expect(
      elementsOf((await read(text)).tree)
        .filter(isMaths)
        .map(shownText),
    ).toEqual(formulas);
  });

  test.for([
    ['a ==b **c**== d', 'a <mark>b <strong>c</strong></mark> d'],
    ['a == b, x==1 or y==2, =\\=c==, `==d==`', 'a == b, x==1 or y==2, ==c==, <code>==d==</code>'],
    ['a ^b-1', 'a <span id="^b-1"></span>'],
    ['x^2 and *a*^b', 'x^2 and <em>a</em>^b'],
    ['`a^[b]` \\^[c] \\^d', '<code>a^[b]</code> ^[c] ^d'],
  ])('%j is shown', async ([text, html]) => {
    expect(hastToHtml((await read(text)).tree).trim()).toBe(`<p>${html}</p>`);
  });

  test('an inline footnote may hold brackets, and is counted with the others', async () => {
    const { tree } = await read('a^[b [c](https://example.org) `]`] d[^1]\n\n[^1]: e');
    const items = elementsOf(tree).filter(({ tagName }) => tagName === 'li');
    expect(items.map((item) => shownText(item).trim())).toEqual(['b c ] ↩', 'e ↩']);
  });

  test('a remark may follow a wikilink, and an address makes it a link', async () => {
    const { citations } = await read(
      '[[session:a]](above) [[b]](see above) [[c]](d.md) app/[[...e]]/f [[artefact:g/[[...h]]/[i]]]',
    );
    expect(citations.map(({ typed }) => typed)).toEqual([
      '[[session:a]]',
      '[[b]]',
      '[[artefact:g/[[...h]]/[i]]]',
    ]);
  });
});

test.for([
  ['publish: true', true],
  ['Publish: "true"\ndate: soon', true],
  ['publish: false', false],
  ['mood: *cold*', false],
  ['publish: 2026-03-01', false],
  ['created: {{date}}: x', false],
  ['title: A\n---\npublish: true', false],
])('the frontmatter %j is marked: %s', ([yaml, expected]) => {
  expect(isMarked(`---\n${yaml}\n---\n`)).toBe(expected);
});

test.for([
  ['/sessions/77fb', '/', { session: '77fb' }],
  ['/team/sessions/77fb/agents/a/2/#m-3f', '/team/', { messages: { from: 'm-3f', to: 'm-3f' } }],
  ['/sessions/77fb/', '/sessions/', { session: '77fb' }],
  ['/sessions/sessions/77fb/', '/sessions/', { session: '77fb' }],
])('%s under %s cites a session', ([address, base, target]) => {
  expect(targetAt(address, base)).toMatchObject(target);
});

test.for(['\\def\\a#1{\\a{#1#1}}\\a x', '\\href{javascript:a}{b}', '\\style{top:0}{a}', '\\frac{'])(
  'the formula %j is not rendered',
  async (tex) => expect(await mathsHtml(tex, true)).toBeUndefined(),
);

test("a formula's words stay text, and its label is no id", async () => {
  const html = await mathsHtml('\\text{<b>} \\label{main} \\eqref{main}', true);
  expect(html).toContain('&lt;b&gt;');
  expect(html).not.toMatch(/<b>|<a | id=/);
});
