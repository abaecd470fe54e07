import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { checkStore } from '../../../src/pipeline/ingest/ingest.ts';
import { sdkFork } from '../../support/family.ts';
import { hook, storeOf, withdrawFrom, withEveryFile } from '../../support/faults.ts';
import { clone, commit, git, pull } from '../../support/git.ts';
import { ingested, openRoot, story, writeFiles } from '../../support/ingest.ts';
import { checkLinks } from '../../support/links.ts';
import { Session, writeSource } from '../../support/sessions.ts';
import { build, readTree, scratch, succeed } from '../../support/stemma.ts';
import { tracesOf } from '../../support/traces.ts';

const origin = scratch();
beforeAll(async () => {
  await succeed(['init', '--root', origin]);
  git(origin, 'init', '--initial-branch=main');
  commit(origin);
});

async function add(root, source, author) {
  await ingested(source, root, author);
  commit(root);
}

test('two clones ingest, merge, build, withdraw, merge and build again', async () => {
  const [ana, ben] = [clone(origin), clone(origin)];
  const elder = new Session('elder');
  elder.turn('Plant the orchard', 'Apples first.');
  const middle = elder.fork('middle');
  const source = writeSource([elder], withEveryFile(middle, 'quince'));
  const file_path = '/home/ana/shop/trees.md';
  const call = middle.tool('Write', { file_path, content: '# Quince' }, 'File created', {
    structured: { type: 'create' },
  });
  const note = `[[session:${middle.id}]] [[artefact:${middle.id}/trees.md]]\n\n![[session:${middle.id}#${call}]]`;
  writeFiles({ 'content/notes/n.md': note }, ana);
  await add(ana, writeSource([middle], source), 'Ana');
  const fence = new Session('fence');
  fence.turn('Mend the fence', 'Mended.');
  await add(ben, writeSource([fence]), 'Ben');
  pull(ben, ana);
  pull(ana, ben);
  await build(['--no-ingest'], ben);
  expect(tracesOf('quince', ben)).toContainEqual(expect.stringMatching(/pf_fragment$/));

  await withdrawFrom(ana, middle.id);
  commit(ana);
  // Ben has not heard of it, and one of his runs was cut off.
  middle.turn('More quince', 'More quince it is.');
  const child = middle.fork('child');
  child.turn('Add pears', 'Pears by the gate.');
  await add(ben, writeSource([middle, child], source), 'Ben');
  const dead = 2 ** 22 + 1;
  const drafts = [`.stemma/cache/.facts`, `content/transcripts/${child.id}/.main.jsonl`];
  writeFiles(Object.fromEntries(drafts.map((to) => [`${to}.${dead}.stemma-draft`, 'quince'])), ben);

  const withdrawn = clone(ana);
  pull(ana, ben);
  pull(ben, withdrawn);
  const site = await build(['--source', source], ben);
  const said = await Promise.all(
    [['list'], ['lineage', child.id], ['export', child.id], ['search', 'pears']].map(
      async (args) => (await succeed([...args, '--root', ana])).stdout,
    ),
  );
  for (const text of said) expect(text).toMatch(/pears/i);
  expect(said.join('')).not.toMatch(/quince/i);
  expect(said[1]).toMatch(/withdrawn/i);
  await checkStore((await openRoot(ana)).run);
  expect([tracesOf('quince', ana), tracesOf('quince', ben)]).toEqual([[], []]);
  expect(site.read('/notes/n/')).toMatch(
    />A withdrawn session<[^]*>A withdrawn \w+<[^]*This message was withdrawn/,
  );
  expect(Object.fromEntries(site.catalogue.sessions.map(({ id, author }) => [id, author]))).toEqual(
    { [elder.id]: 'Ana', [fence.id]: 'Ben', [child.id]: 'Ben' },
  );
  expect(checkLinks(site.dist).broken).toEqual([]);

  // The two merged in opposite orders, and still agree.
  for (const root of [ana, ben]) commit(root);
  pull(ana, ben);
  expect(tracesOf('quince', ana)).toEqual([]);

  middle.turn('Quince again', 'Quince.');
  const late = middle.fork('late');
  late.turn('Add plums', 'Plums.');
  for (const session of [middle, late]) expect((await hook(ana, session)).code).toBe(0);
  expect(tracesOf('quince', ana)).toEqual([]);
  expect(tracesOf('plums', ana)).toHaveLength(1);
});

const WORDS = 'The quince trees go by the wall';
const queued = (operation) => ({
  type: 'queue-operation',
  operation,
  timestamp: '2026-03-01T09:00:02.500Z',
  content: WORDS,
});

/** Each adds the message to a session, and gives its uuid. */
const MESSAGES = {
  'typed mid-turn': (session) => {
    session.note(queued('enqueue'));
    session.note(queued('remove'));
    const attachment = { type: 'queued_command', commandMode: 'prompt', prompt: WORDS };
    return session.add({ type: 'attachment', attachment });
  },
  'said by a subagent': (session) => {
    const agent = new Session('agent');
    const uuid = agent.assistant(WORDS);
    session.assistant([{ type: 'tool_use', id: 'toolu_a', name: 'Agent', input: {} }]);
    const data = { type: 'agent_progress', agentId: 'a1', message: agent.records[0] };
    session.add({ type: 'progress', parentToolUseID: 'toolu_a', data });
    session.user([{ type: 'tool_result', tool_use_id: 'toolu_a', content: WORDS }], {
      toolUseResult: { agentId: 'a1' },
    });
    return uuid;
  },
  'that a compaction repeats': (session) => {
    const uuid = session.user(WORDS);
    const boundary = { subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: uuid };
    session.add({ type: 'system', ...boundary });
    session.user(`So far: ${WORDS}.`, { isCompactSummary: true });
    return uuid;
  },
};

describe.for(Object.entries(MESSAGES))('a withdrawn message %s', ([, say]) => {
  test('stays out when a teammate has grown and forked its session, whoever merges', async () => {
    const session = new Session('talk');
    session.turn('Plant the orchard', 'Apples first.');
    const uuid = say(session);
    const ana = clone(origin);
    await add(ana, writeSource([session]), 'Ana');
    const ben = clone(ana);
    await withdrawFrom(ana, `${session.id}#${uuid}`);
    commit(ana);

    session.turn('Add pears', 'Pears by the gate.');
    const [fork, sdk, compacted] = [
      session.fork('fork'),
      sdkFork(session, 'sdk'),
      session.fork('cut'),
    ];
    const boundary = compacted.records.findIndex(({ subtype }) => subtype === 'compact_boundary');
    compacted.records = compacted.records.slice(Math.max(boundary, 0));
    await add(ben, writeSource([session, fork, sdk, compacted]), 'Ben');

    for (const [ours, theirs] of [
      [ana, ben],
      [ben, ana],
    ]) {
      const root = clone(ours);
      pull(root, theirs);
      const archive = await openRoot(root);
      expect((await archive.catalogue()).sessions).toHaveLength(4);
      await checkStore(archive.run);
      expect(tracesOf('quince', root)).toEqual([]);
      for (const { id } of [session, fork, sdk, compacted])
        expect(story(archive.transcript(id).main)).toContain('reply: Pears by the gate.');
    }
  });
});

test("a teammate's later summary of a withdrawn message goes at their next ingestion", async () => {
  const session = new Session('summed');
  const uuid = session.user(WORDS);
  session.turn('Add pears', 'Pears by the gate.');
  const source = writeSource([session]);
  const ana = clone(origin);
  await add(ana, source, 'Ana');
  const ben = clone(ana);
  await withdrawFrom(ana, `${session.id}#${uuid}`);
  commit(ana);
  session.user(`So far: ${WORDS}.`, { isCompactSummary: true });
  await add(ben, writeSource([session], source), 'Ben');
  pull(ben, ana);
  await (await openRoot(ben)).catalogue();
  await ingested(source, ben);
  expect(tracesOf('quince', ben)).toEqual([]);
});

test('records that git took out of the store are ingested again', async () => {
  const root = clone(origin);
  const session = new Session('stashed');
  session.turn('Plant the orchard', 'Apples first.');
  const source = writeSource([session]);
  await add(root, source, 'Ana');
  session.turn('Add pears', 'Pears by the gate.');
  const whole = (await ingested(writeSource([session], source), root)).stored();
  git(root, 'reset', '--hard');
  await (await openRoot(root)).catalogue();
  await ingested(source, root);
  expect(readTree(storeOf(root))).toEqual(whole);
});

test('the hook stores nothing of an excluded session', async () => {
  const root = writeFiles({ 'stemma.config.json': '{"exclude":{"directories":["~/shop"]}}' });
  const session = new Session('private');
  expect((await hook(root, session, withEveryFile(session, 'quince'))).code).toBe(0);
  expect([readTree(join(root, 'content')), tracesOf('quince', root)]).toEqual([{}, []]);
});
