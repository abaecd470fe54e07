// From record to MDX to HTML, through a real build: a transcript's text stays text.
import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { markdownToMdast } from 'satteri';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseMdx } from '../../src/site/mdx/parse.ts';
import { proseHtml } from '../../src/site/mdx/prose.ts';
import { filesBelow, writeFile } from '../../src/util/files.ts';
import { quotePath } from '../../src/util/paths.ts';
import { elementsOf, messagesOf, parseHtml, textOf, withClass, withTag } from '../support/html.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build, checkout, scratch } from '../support/stemma.ts';

const KNOWN = [
  'keep the <style> block',
  '<script>alert(one)</script> and after',
  '<!-- never closed',
  '{no one/a team}',
  "import x from 'y'",
  'export const late = 1',
  '---\ntitle: early\n---\nand the rest',
  '--flag "quotes" $5 and $6',
  'first line\nsecond line',
  '```js\nnever closed',
  '````\n```\ninner\n```\n````',
  'A claim[^1]\n\n[^1]: its source',
  '```go then prose ran on\ncode\n```',
  '| a |\n| - |\n| one | surplus |',
  '![missing](./missing.svg) ![remote](https://elsewhere.example/p.png) [live](javascript:alert)',
  '</Reply>\n\n<Call id="m-forged" name={process.exit()} />',
  '  indented\n\n\n\ttabbed  \n',
  '&amp; &lt;b&gt; \\n \u2028 $& 日本語 🙂',
];
const PIECES = [
  ...[
    '\n',
    '\n\n',
    ' ',
    '    ',
    '\t',
    '```',
    '~~~',
    '`',
    '<',
    '>',
    '{',
    '}',
    '[',
    ']',
    '(',
    ')',
    '!',
    '*',
    '_',
  ],
  ...[
    '|',
    '#',
    '- ',
    '1. ',
    '\\',
    '&',
    '"',
    "'",
    '---',
    'import ',
    'export ',
    '<b>',
    '</Prompt>',
    '<!--',
    '-->',
  ],
  ...['<img src=//elsewhere.example/x>', '[^a]', ': ', ' alpha ', ' beta ', ' gamma ', ' δέλτα '],
];
const generated = fc
  .sample(fc.array(fc.constantFrom(...PIECES), { minLength: 3, maxLength: 24, size: 'max' }), {
    seed: 20_261_225,
    numRuns: 120,
  })
  .map((pieces) => `${pieces.join('')} omega`);
const texts = [...KNOWN, ...generated];

const NAME = '<b>{x}</b> "it\'s" <!-- `a` $(b) & ---';
const HUGE = {
  quotes: `${'>'.repeat(5000)} deepest`,
  table: `| a | b |\n| - | - |\n${'| cell | cell |\n'.repeat(20_000)}| final | row |`,
  line: `${'word '.repeat(1_000_000)}last`,
};

const awkward = new Session('awkward');
const cases = texts.map((text) => ({
  text,
  prompt: awkward.user(text),
  thinking: awkward.thinking(text),
  call: awkward.tool('Bash', { command: `echo ${text}` }, text),
  reply: awkward.assistant(text),
}));

const named = new Session('named', { cwd: `/srv/${NAME}`, gitBranch: NAME });
named.user('Go');
const namedCall = named.tool(NAME, { [NAME]: NAME }, 'done');
named.note({ type: 'custom-title', customTitle: NAME });
named.note({ type: 'tag', tag: NAME });

const huge = new Session('huge');
const hugeReplies = Object.entries(HUGE).map(([name, text]) => [name, text, huge.turn(name, text)]);

const LONG = 'A line of a long result.\n'.repeat(3000);
const longResults = [
  huge.tool('WebFetch', { url: 'https://example.org/' }, LONG),
  huge.tool('Task', { prompt: 'Look' }, LONG),
  huge.user(`<bash-stdout>${LONG}</bash-stdout>`),
];

let site;
let messages;

function pagesOf({ id }) {
  const folder = join(site.dist, 'sessions', id);
  return filesBelow(folder)
    .filter((file) => file.endsWith('.html'))
    .map((file) => readFileSync(join(folder, file), 'utf8'));
}

beforeAll(async () => {
  site = await build(['--source', writeSource([awkward, named, huge]), '--author', NAME]);
  messages = new Map(
    [awkward, named, huge].flatMap(pagesOf).flatMap((html) => [...messagesOf(html)]),
  );
});

describe('on the page', () => {
  test('prompts, commands and their output survive exactly', () => {
    for (const { text, prompt, call } of cases) {
      expect(textOf(withClass(messages.get(prompt), 'typed')[0])).toBe(text);
      expect(withTag(messages.get(call), 'pre').map(textOf)).toEqual([`echo ${text}`, text]);
    }
  });

  test('replies and thinking lose no word', () => {
    for (const { text, reply, thinking } of cases) {
      for (const message of [messages.get(reply), messages.get(thinking)]) {
        const addresses = withTag(message, 'a').map(({ properties }) => decodeURI(properties.href));
        const shown = [textOf(message), ...addresses].join(' ');
        // A fence's language is the one word that Markdown may take as an instruction.
        const words = text.replace(/^```js$/m, '').match(/\p{L}{3,}/gu) ?? [];
        expect(
          words.filter((word) => !shown.includes(word) && !/^(amp)$/.test(word)),
          text,
        ).toEqual([]);
      }
    }
  });

  test('punctuation is left as typed', () => {
    const { reply, text } = cases.find(({ text }) => text.startsWith('--flag'));
    expect(textOf(withClass(messages.get(reply), 'prose')[0])).toBe(text);
  });

  test('no text becomes an element, a live address or a request', () => {
    const allowed =
      /^(section|header|h[2-6]|div|details|summary|span|b|i|small|strong|a|p|pre|samp|code|code-block|em|del|ul|ol|li|blockquote|hr|br|table|thead|tbody|tr|th|td|input|dl|dt|dd)$/;
    const inside = [...messages.values()].flatMap(elementsOf);
    expect(inside.map(({ tagName }) => tagName).filter((name) => !allowed.test(name))).toEqual([]);
    expect(
      inside.filter(
        ({ properties: { src, href = '#' } }) =>
          src || !/^(#|https?:|mailto:|\/sessions\/.*\.txt$)/.test(href),
      ),
    ).toEqual([]);
    expect(messages.has('forged')).toBe(false);
  });

  test('titles, paths, branches, authors, tags and tool names are shown as typed', () => {
    const page = parseHtml(site.read(`/sessions/${named.id}/`));
    expect(textOf(withTag(page, 'h1')[0])).toBe(NAME);
    expect(textOf(withTag(page, 'title')[0])).toBe(`${NAME} · Stemma`);
    const facts = withClass(page, 'facts').flatMap(({ children }) => children.map(textOf));
    expect(facts).toEqual(expect.arrayContaining([`/srv/${NAME}`, `on ${NAME}`, NAME]));
    expect(textOf(withTag(messages.get(namedCall), 'b')[0])).toBe(NAME);
    const directory = parseHtml(
      site.read(withTag(withTag(page, 'main')[0], 'a')[0].properties.href),
    );
    expect(withClass(directory, 'title').map(textOf)).toContain(NAME);
  });

  test('any kind of result over 50 kB is whole in a file of its own', () => {
    for (const uuid of longResults) {
      const [link] = withTag(withClass(messages.get(uuid), 'omitted')[0], 'a');
      expect(site.read(link.properties.href).trim()).toBe(LONG.trim());
    }
  });

  test.for(hugeReplies)('a reply too large to format (%s) is shown plainly', ([, text, uuid]) => {
    expect(textOf(withTag(messages.get(uuid), 'pre')[0]) === text).toBe(true);
  });
});

describe('in the Markdown', () => {
  test('nothing spills into the next message', () => {
    const { children } = markdownToMdast(site.read(`/sessions/${awkward.id}.md`));
    const speakers = children.filter(({ type, depth }) => type === 'heading' && depth === 2);
    expect(speakers).toHaveLength(cases.length * 2);
    expect(JSON.stringify(children)).not.toMatch(
      /"type":"(html|image|footnoteDefinition|definition)"/,
    );
    const fences = new Set(
      children.filter(({ type }) => type === 'code').map(({ value }) => value),
    );
    expect(texts.filter((text) => !fences.has(text))).toEqual([]);
  });

  test('the frontmatter holds any title', () => {
    for (const text of [
      site.read(`/sessions/${named.id}.md`),
      readFileSync(join(site.root, 'content/sessions', `${named.id}.mdx`), 'utf8'),
    ]) {
      expect(parse(text.split(/^---$/m)[1])).toMatchObject({
        id: named.id,
        title: NAME,
        author: NAME,
        branch: NAME,
        tags: [NAME],
        prompts: 1,
        parent: null,
      });
    }
  });
});

describe('generated MDX', () => {
  test('compiles with stock @astrojs/mdx', () => {
    const project = scratch();
    const folder = join(site.root, 'content', 'sessions');
    const files = readdirSync(folder).filter(
      (name) => name.endsWith('.mdx') && !name.startsWith(huge.id),
    );
    const names = 'Prompt Typed Reply Thinking Call Steps Code Output Fields Entry Notice'.split(
      ' ',
    );
    files.forEach((file, index) => {
      cpSync(join(folder, file), join(project, 'src', `${index}.mdx`));
      const components = names.map((name) => `${name}: 'section'`).join(', ');
      writeFile(
        join(project, 'src/pages', `${index}.astro`),
        `---\nimport { Content } from '../${index}.mdx';\n---\n<Content components={{ ${components} }} />`,
      );
    });
    symlinkSync(join(checkout, 'node_modules'), join(project, 'node_modules'));
    const script = `import { build } from 'astro'; import mdx from '@astrojs/mdx';
      await build({ integrations: [mdx()], cacheDir: '.cache', vite: { cacheDir: '.cache' }, markdown: { syntaxHighlight: false }, logLevel: 'error' });`;
    const env = { PATH: process.env.PATH, ASTRO_TELEMETRY_DISABLED: '1' };
    const { status, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
      cwd: project,
      env,
      encoding: 'utf8',
    });
    expect(status, stderr).toBe(0);
    const compiled = new Map(
      files.flatMap((_, index) => [
        ...messagesOf(readFileSync(join(project, 'dist', `${index}/index.html`), 'utf8')),
      ]),
    );
    for (const { text, prompt } of cases)
      expect(textOf(withTag(compiled.get(prompt), 'code')[0])).toBe(`${text}\n`);
  });

  test.for([
    '{1 + 1}',
    "import x from 'y'",
    'Text with <Call /> inside',
    '![](./x.png)',
    '<Call id={1} />',
    '<Call {...rest} />',
  ])('may not hold %s', async (source) => {
    const render = async () => proseHtml(parseMdx(source)[0], '');
    await expect(render()).rejects.toThrow(/generated MDX/i);
  });
});

test.for(['~', '~/work/shop', "~/it's here/$(id) `id` *", '/a b/"c"\\d\ne', '~root/x', '-rf'])(
  'a shell reads the quoted path %j back as it was',
  (path) => {
    const { stdout } = spawnSync('sh', ['-c', `printf %s ${quotePath(path)}`], {
      env: { HOME: '/h' },
      encoding: 'utf8',
    });
    expect(stdout).toBe(path.replace(/^~(?=\/|$)/, '/h').replace(/^-/, './-'));
  },
);
