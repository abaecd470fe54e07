// What must hold for every coding agent, tried on a small invented folder of its own.
import { appendFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { ingest } from '../../src/pipeline/ingest/ingest.ts';
import { withdrawTarget } from '../../src/pipeline/remove/remove.ts';
import { itemsOf } from '../../src/transcript/transcript.ts';
import { ingested, openRoot, story, writeFiles } from './ingest.ts';
import { Session } from './sessions.ts';
import { scratch } from './stemma.ts';

/** Has no shape that redaction knows, so only the allow-list keeps it out. */
export const PRIVATE = 'quince marmalade';
const TOKEN = ['ghp', 'k7Qw2Zr9Tb4Xn6Lm1Vc8Hs3Jd5Fg0Py2Ua7E'].join('_');

export const jsonl = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

/**
 * `write(folder, turns)` fills an agent's own folder with one session, launched in `/srv/orchard`,
 * and gives its `id` and `file`. A turn is `{ prompt, output, reply }`, where `output` is that of a
 * command. It puts `PRIVATE` in every login and field that must not be stored, and adds one record
 * of the unknown type `novelty`. `env(folder)` makes that folder the default.
 */
export function agentGuarantees({ name, write, env, folderName = 'own' }) {
  const turns = [
    { prompt: 'Count the pears', output: 'six pears', reply: 'There are six.' },
    { prompt: `Log in with ${TOKEN}`, output: `using ${TOKEN}`, reply: `I used ${TOKEN}.` },
    { prompt: 'Who owes us money?', output: 'the ledger', reply: 'The baker does.' },
  ];
  const written = async (parent = scratch(), some = turns) => {
    const folder = join(parent, folderName);
    return { folder, ...(await write(folder, some)) };
  };
  const rootWith = (config) => writeFiles({ 'stemma.config.json': JSON.stringify(config) });
  const storedIds = async (config, sources = []) => {
    const archive = await openRoot(rootWith(config));
    return [...(await ingest(archive.run, { sources, author: 'Ana' })).outcomes.keys()].sort();
  };
  afterEach(() => vi.unstubAllEnvs());

  test('no login, private field or secret is stored, and unknown records are counted', async () => {
    const { folder, id } = await written();
    const archive = await ingested(folder);
    const stored = JSON.stringify(archive.stored());
    expect(story(archive.transcript(id).main).slice(0, 3)).toEqual([
      'prompt: Count the pears',
      expect.stringMatching(/: six pears$/),
      'reply: There are six.',
    ]);
    for (const text of [PRIVATE, TOKEN]) expect(stored).not.toContain(text);
    expect([[...archive.report.unknownTypes], archive.warnings]).toEqual([[['novelty', 1]], []]);
    expect((await archive.catalogue()).sessions).toMatchObject([
      { id, source: name, prompts: 3, directory: '/srv/orchard' },
    ]);
  });

  test('its folder, one below it and one file give the same store', async () => {
    const { folder, file } = await written();
    const stores = [];
    for (const source of [folder, dirname(file), file])
      stores.push((await ingested(source)).stored());
    expect(stores.slice(1)).toEqual([stores[0], stores[0]]);
  });

  test('its default folder, or a wider source, is read only when the config lists it', async () => {
    const claude = new Session('orchard');
    claude.turn('Hello', 'Hello to you.');
    const wider = writeFiles({ [`shop/${claude.id}.jsonl`]: jsonl(claude.records) });
    const { folder, id } = await written(wider);
    const variables = { HOME: scratch(), CLAUDE_CONFIG_DIR: scratch(), ...env(folder) };
    for (const [variable, value] of Object.entries(variables)) vi.stubEnv(variable, value);
    expect(await storedIds({})).toEqual([]);
    expect(await storedIds({ agents: [name] })).toEqual([id]);
    expect(await storedIds({}, [wider])).toEqual([claude.id]);
    expect(await storedIds({ agents: ['claude-code', name] }, [wider])).toEqual(
      [claude.id, id].sort(),
    );
    expect(await storedIds({ exclude: { directories: ['/srv/orchard'] } }, [folder])).toEqual([]);
  });

  test('a session that grows keeps its addresses, and a withdrawn message stays out', async () => {
    const parent = scratch();
    const { folder, id } = await written(parent, turns.slice(0, 1));
    const archive = await ingested(folder);
    const anchors = () => itemsOf(archive.transcript(id).main).map(({ anchor }) => anchor);
    const before = anchors();
    await withdrawTarget(
      archive.run,
      `${id}#${itemsOf(archive.transcript(id).main)[1].uuid}`,
      false,
    );
    await written(parent);
    await ingested(folder, archive.root);
    expect(anchors().slice(0, before.length)).toEqual(before);
    expect(story(archive.transcript(id).main).at(-1)).toBe('reply: The baker does.');
    expect(JSON.stringify(archive.stored())).not.toContain('six pears');

    await withdrawTarget(archive.run, id, false);
    await ingested(folder, archive.root);
    expect(JSON.stringify(archive.stored())).not.toMatch(/pears|baker|orchard/);
  });

  test('a damaged line costs a warning', async ({ skip }) => {
    const { folder, file, id } = await written();
    skip(!file.endsWith('.jsonl'), 'It has no lines.');
    appendFileSync(file, '{"type": "cut sh\n');
    const archive = await ingested(folder);
    expect(archive.warnings).toEqual([expect.stringContaining('skipped a damaged line')]);
    expect(story(archive.transcript(id).main).at(-1)).toBe('reply: The baker does.');
  });
}
