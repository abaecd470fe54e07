import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { publishedArtefacts } from '../../src/archive/artefacts/summary.ts';
import { configSchema } from '../../src/config/schema.ts';
import { fileOf } from '../../src/model/routes.ts';
import { filesBelow } from '../../src/util/files.ts';
import { artefactsIn, edit, write } from '../support/artefacts.ts';
import { elementsOf, parseHtml, textOf, withClass, withTag } from '../support/html.ts';
import { ingested, writeFiles } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build, scratch } from '../support/stemma.ts';

function begun(name, options) {
  const session = new Session(name, options);
  session.turn(`Write up ${name}.`, 'I will.');
  return session;
}

const read = async (source) => artefactsIn((await ingested(source)).root);
const told = ({ versions }) => versions.map(({ origin, text }) => [origin, text]);

async function historyAfter(act) {
  const session = begun('kiln');
  act(session);
  return told((await read(writeSource([session])))[0]);
}

describe('replay', () => {
  test('starts from the original, skips failures and reveals a change between calls', async () => {
    const history = await historyAfter((session) => {
      edit(session, 'a.md', 'one', '$& two', { originalFile: 'one\n' });
      session.tool('Write', { file_path: 'a.md', content: 'never' }, 'No.', { isError: true });
      edit(session, './x/../a.md', 'two', 'three', { originalFile: '$& two\nby hand\n' });
    });
    expect(history).toEqual([
      ['found', 'one\n'],
      ['call', '$& two\n'],
      ['outside', '$& two\nby hand\n'],
      ['call', '$& three\nby hand\n'],
    ]);
  });

  test('keeps CRLF, and takes an amended edit from its result', async () => {
    const history = await historyAfter((session) => {
      write(session, 'a.md', 'a\r\nb\r\n');
      edit(session, 'a.md', 'a\nb', 'a\nc', { originalFile: 'a\nb\n' });
      const amended = { userModified: true, oldString: 'c', newString: 'mine' };
      edit(session, 'a.md', 'c', 'd', { originalFile: 'a\nc\n', ...amended });
    });
    expect(history.map(([, text]) => text)).toEqual(['a\r\nb\r\n', 'a\r\nc\r\n', 'a\r\nmine\r\n']);
  });

  test.for([false, true])(
    'goes by the patch where redaction made two texts alike (replace_all: %s)',
    async (replace_all) => {
      const history = await historyAfter((session) => {
        write(session, 'a.md', 'a bob@corp.io\nb carl@corp.io\n');
        const input = {
          file_path: 'a.md',
          old_string: 'carl@corp.io',
          new_string: 'nobody',
          replace_all,
        };
        const lines = ['-b carl@corp.io', '+b nobody'];
        const structuredPatch = [{ oldStart: 2, oldLines: 1, newStart: 2, newLines: 1, lines }];
        session.tool('Edit', input, 'Edited.', { structured: { structuredPatch } });
      });
      expect(history.at(-1)).toEqual(['call', 'a [redacted:email]\nb nobody\n']);
    },
  );

  const moved = [{ oldStart: 2, oldLines: 1, newStart: 2, newLines: 1, lines: ['-a', '+b'] }];
  test.for([
    ['no original', () => undefined, {}],
    ['an amendment that is not recorded', (s) => write(s, 'a.md', 'a\n'), { userModified: true }],
    ['a patch of other lines', (s) => write(s, 'a.md', 'a\n'), { structuredPatch: moved }],
    [
      'a rewind',
      (session) => {
        const point = session.leaf;
        session.user('Try one way.');
        write(session, 'a.md', 'a\n');
        session.leaf = point;
        session.user('Try another.');
      },
      {},
    ],
  ])('does not guess after %s', async ([, prepare, structured]) => {
    const history = await historyAfter((session) => {
      prepare(session);
      edit(session, 'a.md', 'a', 'b', structured);
    });
    expect(history.at(-1)).toEqual(['call', undefined]);
  });

  test("takes a subagent's edits in their turn, also in a fork that lacks its file", async () => {
    const parent = begun('parent');
    write(parent, 'a.md', 'one');
    const agent = new Session('agent', {
      isSidechain: true,
      agentId: 'a1',
      start: new Date(parent.time).toISOString(),
    });
    agent.user('Edit it.');
    edit(agent, 'a.md', 'one', 'two');
    parent.time += 60_000;
    parent.tool('Agent', { prompt: 'Edit it.' }, 'Done.', { structured: { agentId: 'a1' } });
    edit(parent, 'a.md', 'two', 'three');
    const fork = parent.fork('fork');
    fork.user('Go on.');
    edit(fork, 'a.md', 'three', 'four');
    const files = { [`${parent.id}/subagents/agent-a1.jsonl`]: agent.jsonl };
    const found = await read(writeFiles(files, writeSource([parent, fork])));
    expect(found.map(({ versions }) => versions.map(({ text }) => text).join())).toEqual([
      'one,two,three,four',
      'one,two,three',
    ]);
  });

  test('goes through the parent of a fork whose file starts at a compaction', async () => {
    const parent = begun('parent');
    write(parent, 'a.md', 'one');
    const start = parent.records.length;
    parent.add({
      type: 'system',
      subtype: 'compact_boundary',
      parentUuid: null,
      logicalParentUuid: parent.leaf,
    });
    parent.user('What went before.', { isCompactSummary: true });
    parent.turn('Carry on.', 'Carrying on.');
    const fork = parent.fork('fork');
    fork.records = fork.records.slice(start);
    fork.user('Change it.');
    edit(fork, 'a.md', 'one', 'two');
    parent.user('Change it here too.');
    edit(parent, 'a.md', 'one', 'later');
    const found = await read(writeSource([parent, fork]));
    const { versions } = found.find(({ session }) => session === fork.id);
    expect(versions.map(({ text, change }) => [text, change.address.session])).toEqual([
      ['one', parent.id],
      ['two', fork.id],
    ]);
  });

  test('a result whose call is missing is replayed from its patch', async () => {
    const history = await historyAfter((session) => {
      const toolUseResult = { filePath: 'a.md', originalFile: 'top\na\n', structuredPatch: moved };
      session.user([{ type: 'tool_result', tool_use_id: 'lost', content: 'Edited.' }], {
        toolUseResult,
      });
    });
    expect(history.at(-1)).toEqual(['call', 'top\nb\n']);
  });

  test('a plan is revised until it is approved', async () => {
    const session = begun('plans');
    session.tool('ExitPlanMode', { plan: '# Draft' }, 'User rejected it.', { isError: true });
    session.tool('ExitPlanMode', { plan: '# Better' }, 'User has approved your plan.');
    session.tool('ExitPlanMode', { plan: '# Next' }, 'User has approved your plan.');
    const found = await read(writeSource([session]));
    expect(found.map(({ title, versions }) => [title, versions.length])).toEqual([
      ['Better', 2],
      ['Next', 1],
    ]);
  });
});

test('the config chooses the kinds, and whether memory is among them', () => {
  const paths = [
    '/CLAUDE.md',
    'C:/a.TXT',
    '~/a.ts',
    '~/.claude/projects/shop/memory/a.md',
    'chat.jsx',
  ];
  const all = paths.map((file) => ({ file }));
  const chosen = (artefacts) =>
    publishedArtefacts(all, configSchema.parse({ artefacts }).artefacts).map(({ file }) => file);
  expect(chosen({})).toEqual(['/CLAUDE.md', 'C:/a.TXT', 'chat.jsx']);
  expect(chosen({ extensions: ['.ts'] })).toEqual(['~/a.ts', 'chat.jsx']);
  expect(chosen({ extensions: ['*'], memory: true })).toEqual(paths);
});

test('memory is stored only when asked for, redacted, and keeps every version', async () => {
  const source = writeSource([begun('shop')]);
  const root = scratch();
  const step = async (config, text) => {
    writeFiles({ 'memory/MEMORY.md': text }, source);
    writeFileSync(join(root, 'stemma.config.json'), JSON.stringify(config));
    const archive = await ingested(source, root);
    expect((await archive.catalogue()).sessions).toHaveLength(1);
    const found = await artefactsIn(root);
    return {
      stored: JSON.stringify(archive.stored()),
      texts: found.flatMap(told).map(([, kept]) => kept),
    };
  };
  const on = { artefacts: { memory: true } };
  expect((await step({}, 'glaze')).stored).not.toContain('glaze');
  const first = await step(on, 'glaze');
  expect(await step(on, 'glaze')).toEqual(first);
  await step(on, 'slip');
  expect((await step(on, 'glaze')).texts).toEqual(['glaze', 'slip', 'glaze']);
  const redacted = await step({ ...on, redact: { words: ['glaze'] } }, 'glaze');
  expect(redacted.texts).toHaveLength(3);
  expect(redacted.stored).not.toContain('glaze');
  expect(await step({ redact: { words: ['glaze'] } }, 'new')).toEqual({
    stored: redacted.stored,
    texts: [],
  });
});

describe('the site', () => {
  const HOSTILE = '<script>alert(1)</script> {x} <img src=x onerror=alert(1)>';
  const PATHS = [
    ...[
      'README.md',
      'readme.md',
      'Docs/a.md',
      'docs/a.md',
      'docs',
      'docs/index.html',
      'index.html',
    ],
    ...[
      '../../../../up.md',
      '/etc/a.md',
      'C:\\a.md',
      '.github/a.md',
      '~/../../b.md',
      'page.html',
      'a.svg',
    ],
    ...[
      'a b+c@(1).md',
      '100%25 #1?.md',
      '[...x].md',
      'café/日本.md',
      'ß.md',
      'ss.md',
      'nul.md',
      '404',
    ],
    ...[`${'x'.repeat(300)}.md`, `${'deep/'.repeat(300)}a.md`],
  ];
  const [odd, long, other] = ['odd', 'long', 'other'].map((name) => begun(name));
  PATHS.forEach((path, index) => write(odd, path, `Number ${index}. ${HOSTILE}`));
  write(other, 'README.md', '# Kiln *notes*\n\nFire **slowly**.');
  edit(other, 'gone.md', 'before', 'after');
  write(other, 'manual/api (old).md', '# API\n\n## Errors\n\n## Errors');
  write(
    other,
    'manual/guide.md',
    `# Guide\n\n## Set \`up\`!\n\n## History\n\n[heading](#set-up) [taken](#History) [title](#guide)
[up](../README.md) [rooted](/README.md) [encoded](./api%20(old).md#errors-1) [defined][api]
[stale](../README.md#gone) [another's](../log.md#end) [no heading](#gone) [no page](none.md)
[script](javascript:alert(1))\n\n[api]: <api (old).md>`,
  );
  write(long, 'log.md', 'END');
  for (let step = 0; step < 1000; step += 1) edit(long, 'log.md', 'END', `Firing ${step}.\nEND`);

  let site, found;
  beforeAll(async () => {
    const config = { artefacts: { extensions: ['*'] } };
    const root = writeFiles({ 'stemma.config.json': JSON.stringify(config) });
    site = await build(['--source', writeSource([odd, long, other])], root);
    found = await artefactsIn(root);
  });
  const pageOf = (route) => site.read(decodeURIComponent(route));

  test('every path has a page of its own inside its folder, and stays text', () => {
    const own = found.filter(({ session }) => session === odd.id);
    expect(own).toHaveLength(PATHS.length);
    own.forEach(({ route }, index) => {
      expect(join(fileOf(route))).toMatch(new RegExp(`^artefacts/${odd.id}/[^.]`));
      const [text] = withClass(parseHtml(pageOf(route)), 'artefact-text');
      expect(textOf(text)).toContain(HOSTILE);
      expect(pageOf(route)).toContain(`Number ${index}.`);
      expect(elementsOf(text).filter(({ tagName }) => /script|img/.test(tagName))).toEqual([]);
    });
    const files = filesBelow(join(site.dist, 'artefacts', odd.id));
    expect(new Set(files.map((file) => file.toUpperCase())).size).toBe(2 * PATHS.length);
    expect(files.filter((file) => !/\/(?:index\.html|~v-[\w-]+\.txt)$/.test(file))).toEqual([]);
    expect(own[0].route).toBe(`/artefacts/${odd.id}/README.md/`);
  });

  test('the index, the session and the same path elsewhere all link to a document', () => {
    const link = `href="/artefacts/${other.id}/README.md/"`;
    for (const route of [
      '/artefacts/',
      `/sessions/${other.id}/`,
      `/artefacts/${odd.id}/README.md/`,
    ])
      expect(site.read(route)).toContain(link);
  });

  test("a document's links are live where their target has a page, and text otherwise", () => {
    const home = `/artefacts/${other.id}/`;
    const [text] = withClass(parseHtml(pageOf(`${home}manual/guide.md/`)), 'artefact-text');
    expect(withTag(text, 'h2').map(({ properties }) => properties.id)).toEqual([
      'set-up',
      'history~',
    ]);
    expect(withTag(text, 'a').map((link) => [textOf(link), link.properties.href])).toEqual([
      ['heading', '#set-up'],
      ['taken', '#history~'],
      ['title', '#main'],
      ['up', `${home}README.md/`],
      ['rooted', `${home}README.md/`],
      ['encoded', `${home}manual/api%20%28old%29.md/#errors-1`],
      ['defined', `${home}manual/api%20%28old%29.md/`],
      ['stale', `${home}README.md/`],
      ["another's", `/artefacts/${long.id}/log.md/`],
    ]);
    expect(textOf(text)).toContain('no heading (#gone) no page (none.md)');
  });

  test('an unknown text is said to be so, and has its edit but no download', () => {
    const page = site.read(`/artefacts/${other.id}/gone.md/`);
    expect(page).toContain('cannot be known');
    expect(page).toMatch(/<del>before\n<\/del><ins>after/);
    expect(page).not.toContain('download=');
  });

  test('a thousand edits make one small page, and no change is lost', () => {
    const route = `/artefacts/${long.id}/log.md/`;
    expect(site.read(route).match(/<li id="v-/g)).toHaveLength(1001);
    expect(gzipSync(site.read(route)).length).toBeLessThan(250_000);
    expect(filesBelow(join(site.dist, route))).toHaveLength(203);
    expect(site.read(`${route}~changes.txt`).match(/^\+Firing/gm)).toHaveLength(1000);
  });
});

describe('a read of the whole file', () => {
  const path = '/home/ana/shop/log.md';
  const read = (session, text, totalLines = text.split('\n').length) => {
    const listing = text
      .split('\n')
      .map((line, at) => `${at + 1}\t${line}`)
      .join('\n');
    session.tool('Read', { file_path: path }, listing, { structured: { file: { totalLines } } });
  };

  test.for([
    [
      'gives the text before the first edit',
      (s) => [read(s, 'a\nb\n'), edit(s, path, 'b', 'c')],
      [
        ['found', 'a\nb\n'],
        ['call', 'a\nc\n'],
      ],
    ],
    [
      'gives the text after the last',
      (s) => [edit(s, path, 'b', 'c'), read(s, 'a\nc\n')],
      [
        ['call', undefined],
        ['found', 'a\nc\n'],
      ],
    ],
    [
      'shows a change from outside',
      (s) => [write(s, path, 'a\n'), read(s, 'z\n')],
      [
        ['call', 'a\n'],
        ['outside', 'z\n'],
      ],
    ],
    [
      'adds nothing that is known',
      (s) => [write(s, path, 'a\r\nb\r\n'), read(s, 'a\nb')],
      [['call', 'a\r\nb\r\n']],
    ],
    [
      'is not a read of a part',
      (s) => [edit(s, path, 'b', 'c'), read(s, 'a\nc', 9)],
      [['call', undefined]],
    ],
    ['is no document by itself', (s) => read(s, 'a\n'), undefined],
  ])('%s', async ([, go, expected]) => {
    const session = new Session('reads');
    session.user('Keep the log');
    go(session);
    const [artefact] = await artefactsIn((await ingested(writeSource([session]))).root);
    expect(artefact?.versions.map(({ origin, text }) => [origin, text])).toEqual(expected);
  });

  test('leaves the address of the version that the next edit records', async () => {
    const session = new Session('reads');
    read(session, 'a\nb');
    const uuid = edit(session, path, 'b', 'c', { originalFile: 'a\nb\n' });
    const [{ versions }] = await artefactsIn((await ingested(writeSource([session]))).root);
    expect(versions).toMatchObject([
      { text: 'a\nb\n', alias: `v-${uuid}-before` },
      { text: 'a\nc\n' },
    ]);
  });
});
