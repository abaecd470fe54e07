import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { checkStore } from '../../src/pipeline/ingest/ingest.ts';
import { IMAGE, ingested, openRoot, spilledTo, story, writeFiles } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { scratch, succeed } from '../support/stemma.ts';
import { tracesOf } from '../support/traces.ts';

const sessions = Object.fromEntries(
  [
    ['shop', '/home/ana/work/shop/web', '2026-03-01T09:00:00Z'],
    ['shopping', '/home/ana/work/shopping', '2026-04-30T23:00:00Z'],
    ['diary', 'C:\\Users\\ana\\Private', '2026-05-01T09:00:00Z'],
  ].map(([name, cwd, start]) => {
    const session = new Session(name, { cwd, start });
    session.turn(`About the ${name}!`, 'Noted.');
    return [name, session];
  }),
);
sessions.shopping.note({ type: 'tag', tag: 'Personal' });
const source = () => writeSource(Object.values(sessions));
const configured = (config, root) =>
  writeFiles({ 'stemma.config.json': JSON.stringify(config) }, root);

describe('excluded sessions', () => {
  test.for([
    [{ exclude: { directories: ['~/private'] } }, 'shop shopping'],
    [{ exclude: { directories: ['/Users/ben/work/shop/'] } }, 'shopping diary'],
    [{ exclude: { ids: [sessions.shop.id.slice(0, 6)], tags: ['personal'] } }, 'diary'],
    [{ exclude: { since: '2026-04', until: '2026-04' } }, 'shop diary'],
    [{ include: { directories: ['~/work'], since: '2026-04-01' } }, 'shopping'],
    [{ include: { tags: ['none'] } }, ''],
  ])('%j keeps "%s"', async ([config, kept]) => {
    const { root, report } = await ingested(source(), configured(config));
    expect(
      Object.keys(sessions)
        .filter((name) => tracesOf(`the ${name}!`, root).length > 0)
        .join(' '),
    ).toBe(kept);
    expect(report.excluded + report.digests.size).toBe(3);
  });

  test('one that was stored before the rule stays stored, and is not published', async () => {
    const { root, stored } = await ingested(source());
    const before = stored();
    const archive = await openRoot(configured({ exclude: { tags: ['personal'] } }, root));
    expect((await archive.catalogue()).sessions.map(({ title }) => title)).toEqual([
      'About the diary!',
      'About the shop!',
    ]);
    expect(archive.stored()).toEqual(before);
  });

  test('one that is tagged after it was stored goes off the site, and nothing more of it is stored', async () => {
    const session = new Session('late');
    session.turn('Review the salaries', 'Done.');
    const root = configured({ exclude: { tags: ['private'] } });
    await ingested(writeSource([session, sessions.shop]), root);
    session.turn('And the bonuses', 'Done.');
    session.note({ type: 'tag', tag: 'private' });
    const archive = await ingested(writeSource([session]), root);
    expect((await archive.catalogue()).sessions.map(({ id }) => id)).toEqual([sessions.shop.id]);
    expect(tracesOf('bonuses', root)).toEqual([]);

    session.note({ type: 'tag', tag: '' });
    const again = await ingested(writeSource([session]), root);
    expect((await again.catalogue()).sessions.find(({ id }) => id === session.id).prompts).toBe(2);
  });

  test.for(['session', 'curation'])(
    'a tag in the %s matches a rule that encodes its accent differently',
    async (where) => {
      const session = new Session('accent');
      session.turn('Review the salaries', 'Done.');
      const tag = 'Prive\u0301';
      const root = configured({ exclude: { tags: ['priv\u00e9'] } });
      if (where === 'session') session.note({ type: 'tag', tag });
      else writeFiles({ 'content/curation.yaml': `${session.id}:\n  tags: ${tag}\n` }, root);
      const { report } = await ingested(writeSource([session]), root);
      expect([report.excluded, tracesOf('salaries', root)]).toEqual([1, []]);
    },
  );

  test('one that curation tags is not stored', async () => {
    const curation = {
      'content/curation.yaml': `${sessions.diary.id.slice(0, 8)}:\n  tags: Private\n`,
    };
    const archive = await ingested(
      source(),
      configured({ exclude: { tags: ['private'] } }, writeFiles(curation)),
    );
    expect((await archive.catalogue()).sessions).toHaveLength(2);
    expect([tracesOf('the diary!', archive.root), archive.warnings]).toEqual([[], []]);
  });

  test.for([
    [{ exclude: { directories: ['~/work/shopping'] } }, ['diary', 'shop']],
    [{ exclude: { tags: ['personal'] } }, ['diary', 'shop']],
    [{ include: { directories: ['~/work/shopping'] } }, ['shopping']],
  ])('%j holds for stored sessions when its words are redacted', async ([rules, shown]) => {
    const { root } = await ingested(source());
    const archive = await openRoot(
      configured({ ...rules, redact: { words: ['shopping', 'personal'] } }, root),
    );
    expect((await archive.catalogue()).sessions.map(({ id }) => id)).toEqual(
      shown.map((name) => sessions[name].id),
    );
  });

  test('a dry run lists them, and writes nothing', async () => {
    const root = configured({ exclude: { directories: ['~/Private'] } });
    const { stdout } = await succeed(['ingest', '--dry-run', '--root', root, '--source', source()]);
    expect(stdout).toContain(
      `Would add: 2\n  ${sessions.shop.id}  ~/work/shop/web  About the shop!\n`,
    );
    expect(stdout).toContain(`Excluded by the config: 1\n  ${sessions.diary.id}`);
    expect(readdirSync(root)).toEqual(['stemma.config.json']);
  });

  test('a rule that could match nothing is refused', async () => {
    await expect(openRoot(configured({ exclude: { directories: ['private/*'] } }))).rejects.toThrow(
      'is not a whole path',
    );
  });
});

test.for(['from the start', 'once the source is gone'])(
  'thinking, tool output and images can be left out %s',
  async (when) => {
    const session = new Session('left out');
    session.user([{ type: 'text', text: 'Look' }, IMAGE]);
    session.thinking('medlar');
    session.tool('Edit', { file_path: '/a.md', old_string: 'a', new_string: 'b' }, 'medlar', {
      structured: { originalFile: 'a medlar' },
    });
    session.tool('Bash', { command: 'ls' }, spilledTo('/x/tool-results/out.txt'));
    session.user('<bash-stdout>medlar</bash-stdout>');
    const folder = writeSource(
      [session],
      writeFiles({ [`${session.id}/tool-results/out.txt`]: 'medlar' }),
    );
    const root = when === 'from the start' ? scratch() : (await ingested(folder)).root;
    configured({ redact: { thinking: true, toolOutput: true, images: true } }, root);
    const archive = await ingested(when === 'from the start' ? folder : source(), root);
    if (when !== 'from the start') await checkStore(archive.run, 'rewrite');
    expect([...tracesOf('medlar', root), ...tracesOf('.png', root)]).toEqual([]);
    expect(story(archive.transcript(session.id).main)).toEqual([
      'prompt: Look',
      'Edit: [left out]',
      'Bash: [left out]',
      'output: [left out]',
    ]);
  },
);

test.for([
  [[], ['harbour']],
  [['harbour'], []],
])(
  'a session that is named by its file is stored once, as the words go from %j to %j',
  async (lists) => {
    const folder = writeFiles({ 'harbour-notes.jsonl': sessions.shop.jsonl });
    const root = scratch();
    const ids = [];
    for (const words of lists)
      ids.push([
        ...(await ingested(folder, configured({ redact: { words } }, root))).report.digests.keys(),
      ]);
    expect(ids).toEqual([[expect.any(String)], ids[0]]);
  },
);
