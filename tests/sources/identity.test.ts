import { cpSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { storeEndedSession } from '../../src/pipeline/ingest/hook.ts';
import { storedIds } from '../../src/store/layout.ts';
import { addTombstones } from '../../src/store/write.ts';
import { ingested, openRoot, spilledTo, story, writeFiles } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { scratch, succeed } from '../support/stemma.ts';

function chat(name, options) {
  const session = new Session(name, { cwd: `/home/ana/${name}`, ...options });
  session.turn(`Open the ${name}`, 'Opened');
  return session;
}

const configured = (config) => writeFiles({ 'stemma.config.json': JSON.stringify(config) });
const everything = (archive) => Object.values(archive.stored()).join('');
const titles = async (archive) =>
  (await archive.catalogue()).sessions.map(({ title }) => title).sort();

async function byHook(path, root) {
  const archive = await openRoot(root);
  await storeEndedSession(archive.run, JSON.stringify({ transcript_path: path }), 'Ana');
  return archive;
}

async function inTurn(paths, store = ingested, root = scratch()) {
  for (const path of paths) await store(path, root);
  return openRoot(root);
}

describe('files of one name', () => {
  function sourceOf(name) {
    const folder = scratch();
    for (const place of ['barn', 'dairy']) {
      const session = chat(place);
      session.tool('Bash', { command: 'ls' }, spilledTo('/x/out.txt'));
      const helper = new Session(`${place} helper`, { sessionId: session.id, isSidechain: true });
      helper.turn(`Sweep the ${place}`, 'Swept');
      const files = {
        [`${name}.jsonl`]: session.jsonl,
        [`${name}/subagents/agent-a.jsonl`]: helper.jsonl,
        [`${name}/tool-results/out.txt`]: `All in the ${place}`,
      };
      writeFiles(files, join(folder, place));
    }
    const [barn, dairy] = ['barn', 'dairy'].map((place) => join(folder, place, `${name}.jsonl`));
    return { folder, barn, dairy };
  }
  const placesIn = (archive) =>
    storedIds(archive.store)
      .map((id) => {
        const { main, subagents } = archive.transcript(id);
        return [main, ...subagents]
          .flatMap(story)
          .join()
          .match(/barn|dairy/g)
          .join();
      })
      .sort();
  const APART = ['barn,barn,barn', 'dairy,dairy,dairy'];

  test('are different sessions, with the same ids however they arrive', async () => {
    const { folder, barn, dairy } = sourceOf('transcript');
    const together = await ingested(folder);
    expect(placesIn(together)).toEqual(APART);
    expect((await inTurn([dairy, barn, folder])).stored()).toEqual(together.stored());
    expect((await inTurn([barn, dairy], byHook)).stored()).toEqual(together.stored());
    const clones = [await ingested(barn), await ingested(dairy)];
    expect({ ...clones[0].stored(), ...clones[1].stored() }).toEqual(together.stored());
  });

  test.for(['farm', chat('other').id])('leave the name %s to the first', async (name) => {
    const { folder, barn, dairy } = sourceOf(name);
    const archive = await inTurn([dairy, barn, folder]);
    expect(placesIn(archive)).toEqual(APART);
    expect(story(archive.transcript(name).main)[0]).toBe('prompt: Open the dairy');
  });

  test('are excluded one by one', async () => {
    const root = configured({ exclude: { directories: ['~/dairy'] } });
    const archive = await ingested(sourceOf('transcript').folder, root);
    expect([placesIn(archive), archive.report.excluded]).toEqual([[APART[0]], 1]);
  });

  test('keep an id that is stored, even one that holds both', async () => {
    const { folder, barn, dairy } = sourceOf('transcript');
    const { root, store } = await ingested(barn);
    renameSync(join(store, storedIds(store)[0]), join(store, 'transcript'));
    const both = scratch();
    cpSync(root, both, { recursive: true });
    const archive = await ingested(folder, root);
    expect(placesIn(archive)).toEqual(APART);
    expect(archive.report.outcomes.get('transcript')).toBe('unchanged');

    const mains = Object.entries(archive.stored()).filter(([path]) => path.endsWith('main.jsonl'));
    const merged = mains.map(([, text]) => text).join('');
    writeFiles({ 'content/transcripts/transcript/main.jsonl': merged }, both);
    const after = await inTurn([dairy, folder], ingested, both);
    expect(storedIds(after.store)).toEqual(['transcript']);
    expect(after.stored()['transcript/main.jsonl']).toBe(merged);
    for (const place of ['barn', 'dairy']) {
      const exclude = { directories: [`~/${place}`] };
      const run = await ingested(
        folder,
        writeFiles({ 'stemma.config.json': JSON.stringify({ exclude }) }, both),
      );
      expect(await titles(run)).toEqual([]);
      expect(run.warnings).toEqual([expect.stringContaining('transcript holds two sessions')]);
    }
  });
});

describe('ids that a disk would confuse', () => {
  const named = (id) => ({ [`${id}.jsonl`]: chat(id, { sessionId: id }).jsonl });
  const expectPortable = (archive) => {
    const paths = Object.keys(archive.stored()).map((path) => path.toLowerCase());
    expect(new Set(paths).size).toBe(paths.length);
    expect(paths.filter((path) => /(?:^|\/)(?:nul|com1)[./]/.test(path))).toEqual([]);
  };

  test('are replaced for sessions, unless they are stored', async () => {
    const { root, store } = await ingested(writeFiles(named('Oak')));
    renameSync(join(store, storedIds(store)[0]), join(store, 'Oak'));
    const ids = ['Oak', 'oak', 'OAK', 'nul', 'com1.old'];
    const source = writeFiles(Object.assign({}, ...ids.map(named)));
    for (const folder of [root, root, scratch()]) {
      const archive = await ingested(source, folder);
      expectPortable(archive);
      expect(storedIds(archive.store)).toHaveLength(5);
    }
    expect(storedIds(store)).toContain('Oak');
  });

  test('are replaced for subagents, which stay with their calls', async () => {
    const [main, source, root] = [chat('yard'), scratch(), scratch()];
    let archive;
    for (const agentId of ['elm', 'Elm', 'nul']) {
      main.tool('Task', { prompt: agentId }, 'Done', { structured: { agentId } });
      const helper = chat(agentId, { sessionId: main.id, agentId, isSidechain: true });
      writeFiles({ [`${main.id}/subagents/agent-${agentId}.jsonl`]: helper.jsonl }, source);
      archive = await ingested(writeSource([main], source), root);
    }
    expectPortable(archive);
    const { subagents } = archive.transcript(main.id);
    expect(subagents.map((one) => [one.startedBy.call.input.prompt, story(one)[0]])).toEqual(
      ['elm', 'Elm', 'nul'].map((id) => [id, `prompt: Open the ${id}`]),
    );
    expect(subagents[0].agent).toBe('elm');
  });
});

describe('a label in the file of another session', () => {
  const title = (session, customTitle) => ({
    type: 'custom-title',
    customTitle,
    sessionId: session.id,
  });
  function pair(...labels) {
    const [host, owner] = [chat('loft'), chat('shed')];
    host.note(title(host, 'Loft work'));
    for (const label of labels) host.note({ ...label, sessionId: owner.id });
    const paths = [host, owner].map((one) => join(writeSource([one]), `${one.id}.jsonl`));
    return { host, owner, paths };
  }
  const TITLE = { type: 'custom-title', customTitle: 'Shed work' };
  const TAG = { type: 'tag', tag: 'private' };

  test('goes to the session that it names, however the two arrive', async () => {
    const link = { type: 'pr-link', prNumber: 4, prUrl: 'https://example.org/pull/4' };
    const { host, owner, paths } = pair({ type: 'ai-title', aiTitle: 'A shed' }, TITLE, TAG, link);
    const together = await ingested(writeSource([host, owner]));
    expect(await titles(together)).toEqual(['Loft work', 'Shed work']);
    expect(together.stored()[`${host.id}/main.jsonl`]).not.toMatch(/shed|private|pull/i);
    expect(together.stored()[`${owner.id}/main.jsonl`]).toMatch(/A shed[^]*private[^]*pull\/4/);
    for (const store of [ingested, byHook])
      for (const order of [paths, paths.toReversed()])
        expect((await inTurn(order, store)).stored()).toEqual(together.stored());
  });

  test('finds a renamed file, and gives way to a later title', async () => {
    const { host, owner } = pair(TITLE);
    const source = () => writeFiles({ 'a.jsonl': host.jsonl, 'b.jsonl': owner.jsonl });
    expect(await titles(await ingested(source()))).toEqual(['Loft work', 'Shed work']);
    owner.turn('Paint it', 'Painted');
    owner.note(title(owner, 'Paint'));
    expect(await titles(await ingested(source()))).toEqual(['Loft work', 'Paint']);
  });

  test('stays in a fork that inherited it', async () => {
    const parent = chat('loft');
    const fork = parent.fork('fork');
    fork.note(title(parent, 'Loft work'));
    fork.turn('Go on', 'Gone');
    fork.note(title(parent, 'Renamed'));
    expect(await titles(await ingested(writeSource([parent, fork])))).toEqual([
      'Loft work',
      'Renamed',
    ]);
  });

  test('is taken out of a session that stored it', async () => {
    const { host, owner } = pair(TITLE);
    const claimed = host.jsonl.replace(owner.id, host.id);
    const { root } = await ingested(writeFiles({ [`${host.id}.jsonl`]: claimed }));
    expect(everything(await ingested(writeSource([host]), root))).not.toContain('Shed work');
  });

  test('decides whether its own session is excluded, and no other', async () => {
    const { host, owner } = pair(TITLE, TAG);
    const source = writeSource([host, owner]);
    const without = await ingested(source, configured({ exclude: { tags: ['private'] } }));
    expect(everything(without)).not.toMatch(/shed/i);
    expect(storedIds(without.store)).toEqual([host.id]);
    const only = await ingested(source, configured({ include: { tags: ['private'] } }));
    expect(storedIds(only.store)).toEqual([owner.id]);
  });

  test('does not reach a withdrawn session', async () => {
    const { owner, paths } = pair(TITLE);
    const { root, store } = await ingested(paths[1]);
    addTombstones(store, owner.id, [{ session: true }]);
    expect(everything(await inTurn([paths[0], paths[0]], ingested, root))).not.toMatch(/shed/i);
  });
});

test('histories of one id stay apart when there are enough for workers, and the first keeps the id', async () => {
  const historyOf = (at) =>
    JSON.stringify({
      session_id: `pair ${Math.floor(at / 2)}`,
      messages: [
        { role: 'user', content: 'Count the hens' },
        // The first of a pair is the slower to read, so the second would overtake it.
        { role: 'assistant', content: `There are ${at}. ${'Cluck. '.repeat(at % 2 ? 1 : 20_000)}` },
      ],
    });
  const files = Array.from({ length: 40 }, (_, at) => [`run-${100 + at}.json`, historyOf(at)]);
  const source = writeFiles(Object.fromEntries(files));
  const root = scratch();
  await succeed(['ingest', '--root', root, '--source', source, '--author', 'Ana'], { env: {} });
  const together = await openRoot(root);
  expect(storedIds(together.store)).toHaveLength(40);
  const oneByOne = await inTurn(files.map(([name]) => join(source, name)));
  expect(together.stored()).toEqual(oneByOne.stored());
});
