import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { markdownToHtml } from 'satteri';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { examplesFolder } from '../../src/util/package.ts';
import {
  isFirefox,
  axeViolations,
  browse,
  download,
  lacks,
  PHONE,
  quote,
  scrollsSideways,
} from '../support/browser.ts';
import { IMAGE } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build, stemma } from '../support/stemma.ts';

const FILLER = 'A paragraph that takes up some room on the page.\n\n'.repeat(30);

const story = new Session('story', { cwd: "/home/ana/ana's shop" });
const first = story.user('Count the stock');
const thought = story.thinking('The ledger should know.');
story.tool(
  'Read',
  { file_path: '/srv/stock.ts' },
  '    41→const crates = 3;\n    42→const pears = 9;',
);
const failed = story.tool('Bash', { command: 'npm test' }, 'One test failed', { isError: true });
const edit = story.tool(
  'Edit',
  { file_path: '/srv/stock.ts', old_string: 'const crates = 3;', new_string: 'const crates = 4;' },
  'The file /srv/stock.ts has been updated.',
  {
    structured: {
      structuredPatch: [
        {
          oldStart: 41,
          oldLines: 1,
          newStart: 41,
          newLines: 1,
          lines: ['-const crates = 3;', '+const crates = 4;'],
        },
      ],
    },
  },
);
story.assistant(`Four crates.\n\n\`\`\`ts\nconst total = "four";\n\`\`\`\n\n${FILLER}`);
const second = story.user('Draw it');
const drawn = story.assistant(
  `\`\`\`mermaid\nflowchart LR\n  Crate --> Shelf\n\`\`\`\n\n\`\`\`mermaid\nnot a diagram\n\`\`\`\n\n${FILLER}`,
);
const third = story.user('List every pear');
const everyPear = Array.from({ length: 9000 }, (_, index) => `pear № ${index}`).join('\n');
const listing = story.tool('Bash', { command: 'list-pears' }, everyPear);
story.assistant('That is all of them.');
const early = story.user([{ type: 'tool_result', tool_use_id: 'late', content: 'Came early' }]);
const late = story.assistant([
  { type: 'tool_use', id: 'late', name: 'Bash', input: { command: 'date' } },
]);
const notified = story.user(
  '<task-notification><task-id>b1</task-id><summary>watch</summary><event>Ripe</event></task-notification>',
);

const sketch = new Session('sketch');
sketch.turn([{ type: 'text', text: 'Copy this: a/b?' }, IMAGE], 'A red dot.');
const redrawn = sketch.fork('redrawn');
redrawn.turn('Now in blue', 'A blue dot.');
redrawn.note({ type: 'custom-title', customTitle: 'Blue: a/b?' });

const RICH = [
  '### Yield',
  'It is **firm**, *sweet*, ~~sour~~ and `` a`b ``: see [the log](https://example.org/log).',
  '| Tree | Crates |\n| :-- | --: |\n| `a\\|b` | 12 |\n| Old | 34 |\n| Young | 56 |',
  '3. Pick\n   - by hand\n4. Pack',
  '- [x] Weighed\n- [ ] Sold',
  '> Ripe in May.',
  '````md\n```sh\nls *\n```\n````',
].join('\n\n');
const quoted = new Session('quoted');
const typed = quoted.user([{ type: 'text', text: '# Is *50%% off* <b> &amp; $$ right?' }, IMAGE]);
const rich = quoted.assistant(RICH);

const long = new Session('long');
const longPrompts = ['One', 'Two'].map((text) => {
  const prompt = long.user(text);
  long.assistant(`${text} is under way.`);
  return prompt;
});
const longCalls = Array.from({ length: 24 }, (_, index) =>
  long.tool('Bash', { command: `step ${index}` }, 'log line\n'.repeat(4000)),
);
longPrompts.push(long.user('Three'));
long.assistant('Done.');

let site;
let built;
const storyPage = `sessions/${story.id}/`;
const message = (page, uuid) => page.locator(`#m-${uuid}`);
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

beforeAll(async () => {
  built = await build([
    '--source',
    writeSource([story, long, sketch, redrawn, quoted]),
    '--source',
    examplesFolder,
    '--base',
    '/team/',
  ]);
  site = await browse(built.root);
});
afterAll(() => site?.close());

describe('the outline', () => {
  test('follows the reader, and keys step between prompts', async () => {
    const page = await site.open(storyPage);
    const current = () => page.locator('prompt-outline [aria-current]').allTextContents();
    await message(page, second).evaluate((prompt) => prompt.scrollIntoView());
    await expect.poll(current).toEqual(['Draw it']);
    await page.keyboard.press('j');
    await expect.poll(current).toEqual(['List every pear']);
    expect(page.url()).toContain(third);
    await page.keyboard.press('k');
    await expect.poll(current).toEqual(['Draw it']);
    await page.keyboard.press('k');
    await page.waitForURL(new RegExp(first));
    await page.keyboard.press('?');
    expect(await page.getByRole('dialog', { name: 'Keys' }).innerText()).toContain('Next prompt');
  });

  test('k first goes to the start of the turn, also on an earlier page', async () => {
    const page = await site.open(`${storyPage}#m-${second}`);
    const top = async () => Math.round((await message(page, second).boundingBox()).y);
    const start = await top();
    await page.evaluate(() => scrollBy(0, 500));
    await page.keyboard.press('k');
    await expect.poll(top).toBe(start);
    expect(page.url()).toContain(second);

    await page.goto(`sessions/${long.id}/2/`);
    await page.keyboard.press('k');
    await page.waitForURL(`${site.address}sessions/${long.id}/#m-${longPrompts[1]}`);
  });

  test('is a menu on a phone', async () => {
    const page = await site.open(storyPage, { viewport: PHONE });
    const link = page.locator('prompt-outline').getByRole('link', { name: 'Draw it' });
    expect(await link.isVisible()).toBe(false);
    await page.getByText('Prompts', { exact: true }).click();
    await link.click();
    expect(await link.isVisible()).toBe(false);
    expect((await message(page, second).boundingBox()).y).toBeLessThan(120);
  });

  test('marks the prompt that a later page goes on from', async () => {
    const page = await site.open(`sessions/${long.id}/2/`);
    await page.locator('prompt-outline [aria-current]', { hasText: 'Two' }).waitFor();
  });

  test('spans the pages of a long session, whose enormous turn is split', async () => {
    const page = await site.open(`sessions/${long.id}/#m-${longPrompts[1]}`);
    expect(await page.locator('prompt-outline a').allTextContents()).toEqual([
      'One',
      'Two',
      'Three',
    ]);
    expect(await message(page, longCalls[0]).count()).toBe(1);
    expect(await message(page, longCalls.at(-1)).count()).toBe(0);
    await page.keyboard.press('j');
    await page.waitForURL(`${site.address}sessions/${long.id}/3/#m-${longPrompts[2]}`);
  });
});

test('the depth switch has three depths, and is remembered', async () => {
  const page = await site.open(storyPage);
  const [run, output] = [
    page.getByText('Read 1 file, edited 1, ran 1 command, 1 failed'),
    page.getByText('One test failed'),
  ];
  const shown = async () => [await run.isVisible(), await output.isVisible()];
  expect(await shown()).toEqual([true, false]);
  await page.getByLabel('Everything', { exact: true }).check();
  expect(await shown()).toEqual([true, true]);
  await page.reload();
  expect(await shown()).toEqual([true, true]);
  await page.keyboard.press('d');
  expect(await shown()).toEqual([false, false]);
  expect(await page.getByText('Four crates.').isVisible()).toBe(true);
});

test('a notification reads as its summary and its event, not as tags', async () => {
  const page = await site.open(storyPage);
  expect(await message(page, notified).textContent()).toMatch(/^\s*Watch\s+Ripe\s*(?:Cite)?\s*$/);
});

describe('a link to a message', () => {
  test('unfolds it, scrolls to it and marks it, at any depth', async () => {
    const page = await site.open(storyPage);
    await page.getByRole('radio', { name: 'Conversation' }).check();
    for (const [uuid, text] of [
      [failed, 'One test failed'],
      [thought, 'The ledger should know.'],
    ]) {
      await page.goto(`${storyPage}#m-${uuid}`);
      await page.getByText(text).waitFor();
      expect(
        await message(page, uuid).evaluate((element) => getComputedStyle(element).outlineStyle),
      ).toBe('solid');
      expect((await message(page, uuid).boundingBox()).y).toBeLessThan(120);
    }
  });

  test('in its short form reaches a later page', async () => {
    const page = await site.open(`sessions/${long.id}/#m-${longCalls[15]}`);
    await page.waitForURL(`${site.address}sessions/${long.id}/2/#m-${longCalls[15]}`);
    await message(page, longCalls[15]).locator('samp').waitFor();
  });

  test.for([
    ['one page', story.id, first],
    ['several', long.id, longCalls[15]],
  ])(
    'that is not there says so, and a shortened one is completed, in a session of %s',
    async ([, id, present]) => {
      const page = await site.open(`sessions/${id}/#m-00000000`);
      const line = page.getByRole('alert');
      expect(await line.textContent()).toMatch(/^The message that this link names is not here\./);
      await page.goto(`sessions/${id}/#m-${present.slice(0, 8)}`);
      await page.waitForURL((url) => url.hash === `#m-${present}`);
      await line.waitFor({ state: 'detached' });
    },
  );

  test('by the uuid of its result leads to the call', async () => {
    const page = await site.open(`${storyPage}#m-${early}`);
    await page.waitForURL(`${site.address}${storyPage}#m-${late}`);
    await page.locator(':target').getByText('Came early').waitFor();
  });

  test('on a page that is gone leads on to where it is now', async () => {
    const page = await site.open(`sessions/${long.id}/9/#m-${longCalls[15]}`, { isMissing: true });
    await page.waitForURL(`${site.address}sessions/${long.id}/2/#m-${longCalls[15]}`);
    await message(page, longCalls[15]).locator('samp').waitFor();
  });

  test("in its short form reaches a subagent's page, which links back", async () => {
    const { id } = built.catalogue.sessions.find(
      ({ title }) => title === 'Why the alarm missed five frosts',
    );
    const [folder, [anchor]] = Object.entries(
      JSON.parse(built.read(`/sessions/${id}/anchors.json`)),
    ).at(-1);
    const page = await site.open(`sessions/${id}/#${anchor}`);
    await page.waitForURL(`${site.address}sessions/${id}/${folder}#${anchor}`);
    await page.getByRole('link', { name: 'Back to the call' }).click();
    await page
      .locator(':target')
      .getByRole('link', { name: 'Check the logger for bias' })
      .waitFor();
  });
});

describe('a quotation', () => {
  const select = (from, start, to, end) =>
    from.evaluate(
      (element, [start, last, end]) =>
        getSelection().setBaseAndExtent(element.firstChild, start, last.firstChild, end),
      [start, to, end],
    );

  test('of a reply is the Markdown that was written', async () => {
    const page = await site.open(`sessions/${quoted.id}/`);
    expect(await quote(message(page, rich))).toBe(RICH);
  });

  test('of a prompt stays text, and has its picture', async () => {
    const page = await site.open(`sessions/${quoted.id}/`);
    const address = await page.getByRole('img').evaluate(({ src }) => src);
    const [text, picture] = (await quote(message(page, typed))).split('\n\n');
    expect(text).toBe(String.raw`\# Is \*50%\% off\* \<b> \&amp; $\$ right?`);
    expect(picture).toBe(`${lacks.plainFiles ? '' : '!'}[Image](${address})`);
  });

  test('of an edit is a diff, and of a diagram its source', async () => {
    const page = await site.open(`${storyPage}#m-${edit}`);
    expect(await quote(message(page, edit))).toBe(
      '**Edit** /srv/stock.ts +1 −1\n\n```diff\n-const crates = 3;\n+const crates = 4;\n```',
    );
    expect((await quote(message(page, drawn))).split('\n\n').slice(0, 2)).toEqual([
      '```mermaid\nflowchart LR\n  Crate --> Shelf\n```',
      '```mermaid\nnot a diagram\n```',
    ]);
  });

  test('of display maths is its TeX', async () => {
    const page = await site.open(`sessions/${quoted.id}/`);
    await message(page, rich)
      .locator('.prose')
      .evaluate((prose) => {
        prose.innerHTML = String.raw`<p>So:</p><math display="block"><semantics><mi>x</mi>
        <annotation encoding="application/x-tex">x_1 < \pi</annotation></semantics></math>`;
      });
    expect(await quote(message(page, rich))).toBe('So:\n\n$$\nx_1 < \\pi\n$$');
  });

  test('of a selection keeps its marks, and whole rows under their heading', async () => {
    const page = await site.open(`sessions/${quoted.id}/`);
    const reply = message(page, rich);
    const at = (selector) => reply.locator(selector).first();
    await select(at('strong'), 1, await at('em').elementHandle(), 3);
    expect(await quote(reply)).toBe('**irm**, *swe*');
    await select(at('td:text("Old")'), 1, await at('td:text("34")').elementHandle(), 1);
    expect(await quote(reply)).toBe('| Tree | Crates |\n| :-- | --: |\n| Old | 34 |');
    // Playwright's triple click selects nothing in a stock Firefox.
    if (isFirefox) return;
    await at('p').click({ clickCount: 3, position: { x: 2, y: 10 } });
    expect(await quote(reply)).toBe(RICH.split('\n\n')[1]);
  });
});

test('copying gives the link, the Markdown, the commands and the code', async () => {
  const page = await site.open(storyPage);
  const copied = async (button) => {
    const handle = await button.elementHandle();
    await handle.click();
    await expect.poll(() => handle.textContent()).toBe('Copied');
    return clipboard(page);
  };
  expect(await copied(page.getByRole('button', { name: 'Copy link' }))).toBe(
    site.address + storyPage,
  );
  const exported = async (...flags) =>
    (await stemma(['export', story.id.slice(0, 8), '--root', built.root, ...flags])).stdout;
  const button = (name) => page.getByRole('button', { name });
  await page.locator('.downloads summary').click();
  expect(await copied(button('Copy everything'))).toBe(await exported());
  expect(await copied(button('Copy the conversation'))).toBe(
    await exported('--no-tools', '--no-thinking'),
  );
  expect(await copied(button('Copy hand-off'))).toBe(
    (await exported('--brief')).replace(story.id, `[${story.id}](${site.address}${storyPage})`),
  );
  await page.getByText('Resume or fork').click();
  expect(await copied(page.locator('.resume button').last())).toBe(
    `cd ~/'ana'\\''s shop'; claude --resume ${story.id} --fork-session`,
  );
  await page.locator('.restore summary').click();
  expect(await copied(page.locator('.restore button'))).toBe(`stemma restore ${story.id}`);
  expect(await copied(page.locator('.reply code-block button').first())).toBe(
    'const total = "four";',
  );
});

test('a download holds its images and links to the site, and the clipboard gets addresses', async () => {
  const page = await site.open(`sessions/${redrawn.id}/`);
  await page.locator('.downloads summary').click();
  const [name, text] = await download(
    page.getByRole('link', { name: 'Download the conversation' }),
  );
  expect(name).toBe('2026-03-01-blue-a-b-conversation.md');
  const addresses = [...markdownToHtml(text).html.matchAll(/ (?:src|href)="(.*?)"/g)];
  expect(addresses.map(([, address]) => address)).toEqual([
    `${site.address}sessions/${sketch.id}/`,
    `data:image/png;base64,${IMAGE.source.data}`,
    `${site.address}sessions/${redrawn.id}/`,
  ]);

  await page.getByRole('button', { name: 'Copy everything' }).click();
  await page.getByText('Copied', { exact: true }).waitFor();
  const [, image] = /\[Image\]\((http.*)\)/.exec(await clipboard(page));
  const typeAt = async (url) => (await fetch(url)).headers.get('content-type');
  expect(await page.evaluate(typeAt, image)).toMatch(/^image\/png/);
  const file = readFileSync(join(built.dist, `sessions/${redrawn.id}.md`), 'utf8');
  expect(markdownToHtml(file).html).not.toMatch(/ (?:src|href)=/);
});

test('a later page downloads the whole session', async () => {
  const page = await site.open(`sessions/${long.id}/2/`);
  const [name, text] = await download(
    page.getByRole('link', { name: 'Download the whole session' }),
  );
  expect(name).toMatch(/^2026-03-01-\w+\.md$/);
  expect(text).toBe(readFileSync(join(built.dist, `sessions/${long.id}.md`), 'utf8'));
});

test('an edit is a diff with its words marked, and a diagram is drawn unless it is invalid', async () => {
  const page = await site.open(`${storyPage}#m-${edit}`);
  expect(await message(page, edit).locator('mark').allInnerTexts()).toEqual(['3', '4']);
  expect(await message(page, edit).locator('.numbered').getAttribute('style')).toBe(
    'counter-reset:old 40 line 40',
  );
  expect(await message(page, drawn).locator('svg').allTextContents()).toEqual([
    expect.stringMatching(/Crate.*Shelf/),
  ]);
  expect(await message(page, drawn).getByText('not a diagram').isVisible()).toBe(true);
});

test('a result over 50 kB shows its ends, and links to the whole', async () => {
  const page = await site.open(`${storyPage}#m-${listing}`);
  const shown = await message(page, listing).innerText();
  expect([0, 4500, 8999].map((index) => shown.includes(`pear № ${index}`))).toEqual([
    true,
    false,
    true,
  ]);
  const address = await page
    .getByRole('link', { name: 'Open the whole result' })
    .getAttribute('href');
  expect(address).toMatch(new RegExp(`^/team/${storyPage}.*\\.txt$`));
  expect(await page.evaluate(async (file) => (await fetch(file)).text(), address)).toBe(everyPear);
});

test.skipIf(lacks.plainFiles)('everything can be read without JavaScript', async () => {
  const page = await site.open(storyPage, { javaScriptEnabled: false });
  await page.getByText('Read 1 file').click();
  await message(page, failed).locator('summary').click();
  expect(await page.getByText('One test failed').isVisible()).toBe(true);
  expect(await page.getByRole('button', { name: 'Copy link' }).count()).toBe(0);
});

test.for([
  ['light', undefined],
  ['dark', PHONE],
])(
  'every example passes axe and fits the window, all open, in %s',
  async ([colorScheme, viewport]) => {
    const page = await site.open(storyPage, { colorScheme, viewport });
    await page.getByLabel('Everything', { exact: true }).check();
    for (const { url, id } of built.catalogue.sessions) {
      if (id === long.id) continue;
      await page.goto(url);
      expect(await axeViolations(page), url).toEqual([]);
      expect(await scrollsSideways(page), url).toBe(false);
    }
  },
);

test.skipIf(lacks.media)('a printed page has the conversation and no controls', async () => {
  const page = await site.open(storyPage);
  await page.emulateMedia({ media: 'print' });
  expect(await page.locator('.guide, .actions, button').filter({ visible: true }).count()).toBe(0);
  expect(await page.getByText('Four crates.').isVisible()).toBe(true);
});
