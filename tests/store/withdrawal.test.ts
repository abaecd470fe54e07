import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withdrawTarget } from '../../src/pipeline/remove/remove.ts';
import { sdkFork } from '../support/family.ts';
import {
  archiveOf,
  IMAGE,
  ingested,
  openRoot,
  spilledTo,
  story,
  writeFiles,
} from '../support/ingest.ts';
import { checkLinks } from '../support/links.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { build, readTree, stemma, succeed } from '../support/stemma.ts';
import { tracesOf } from '../support/traces.ts';

const withdrawFrom = async (root, target) =>
  withdrawTarget((await openRoot(root)).run, target, false);
const told = (archive, { id }) =>
  story(archive.transcript(id).main).filter((line) => !line.startsWith('withdrawn'));

/** Everything in the middle session's own part has the word "quince" in it. */
function threeGenerations() {
  const caveat = { isMeta: true, uuid: 'shared-caveat', timestamp: '2026-01-01T00:00:00.000Z' };
  const elder = new Session('elder');
  elder.turn('Plant the orchard', 'Apples first.');
  const middle = elder.fork('middle');
  middle.user('Caveat: local commands follow', caveat);
  middle.note({
    type: 'queue-operation',
    operation: 'enqueue',
    timestamp: '2026-03-01T09:01:02.000Z',
    content: 'Now the quince trees',
  });
  const prompt = middle.user([{ type: 'text', text: 'Now the quince trees' }, IMAGE]);
  middle.tool(
    'Write',
    { file_path: '/home/ana/shop/quince.md', content: '# Quince' },
    'File created',
    { structured: { type: 'create' } },
  );
  const call = middle.tool('Agent', { prompt: 'Study quince' }, 'Quince likes sun.', {
    structured: { agentId: 'a1' },
  });
  middle.tool('Bash', { command: 'list quince' }, spilledTo('/x/tool-results/out.txt'));
  const reply = middle.assistant('Quince by the wall.');
  middle.note({ type: 'ai-title', aiTitle: 'About quince' });
  const child = middle.fork('child');
  child.turn('Add pears', 'Pears by the gate.');
  const stranger = new Session('stranger');
  stranger.user('Caveat: local commands follow', caveat);
  stranger.turn('Mend the fence', 'Mended.');
  const agent = new Session('agent', { isSidechain: true, sessionId: middle.id });
  agent.turn('Study quince', 'Quince likes sun.');
  const source = writeFiles({
    [`${middle.id}/subagents/agent-a1.jsonl`]: agent.jsonl,
    [`${middle.id}/tool-results/out.txt`]: 'every quince',
  });
  writeSource([elder, middle, child, stranger], source);
  return { elder, middle, child, stranger, source, prompt, call, reply };
}

describe('a session', () => {
  test('leaves no trace under the root, and its address and citations say so', async () => {
    const { elder, middle, child, stranger, source, reply } = threeGenerations();
    const short = middle.id.slice(0, 8);
    const root = writeFiles({
      'content/notes/n.md': `[[session:${short}]]\n\n![[session:${short}#${reply}]]`,
    });
    const site = await build(['--source', source, '--site', 'https://example.org/'], root);
    await succeed(['search', 'quince', '--root', root]);
    expect(tracesOf('quince', root)).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/pf_fragment$/),
        expect.stringContaining('passages'),
      ]),
    );

    const before = readTree(join(root, 'content'));
    const rehearsal = await succeed(['remove', short, '--root', root, '--dry-run']);
    expect(rehearsal.stdout).toContain(`  ${child.id}  `);
    expect(readTree(join(root, 'content'))).toEqual(before);

    const untouched = [elder, stranger].map(({ id }) =>
      readTree(join(root, 'content/transcripts', id)),
    );
    const { stdout } = await succeed(['remove', short, '--root', root]);
    expect(stdout).toContain('Git history');
    expect(tracesOf('quince', root)).toEqual([]);
    expect(Object.keys(readTree(root)).filter((file) => file.endsWith('.png'))).toEqual([]);
    expect(
      [elder, stranger].map(({ id }) => readTree(join(root, 'content/transcripts', id))),
    ).toEqual(untouched);

    expect(site.read(`/sessions/${middle.id}/`)).toMatch(
      new RegExp(`This session was withdrawn[^]*href="/lineage/${middle.id}/"`),
    );
    expect(site.read('/notes/n/')).toMatch(/A withdrawn session[^]*This message was withdrawn/);
    expect(site.read('/feed.xml')).not.toContain(middle.id);
    const { sessions } = JSON.parse(site.read('/sessions.json'));
    expect(sessions.map(({ id }) => id).sort()).toEqual([elder.id, child.id, stranger.id].sort());
    expect(sessions.find(({ id }) => id === child.id).parent.id).toBe(middle.id);
    expect(checkLinks(site.dist).broken).toEqual([]);
  });

  test('takes its title and pull request from the forks that copied them, but not their own', async () => {
    const parent = new Session('titled');
    parent.turn('Begin', 'Begun.');
    parent.note({ type: 'pr-link', prNumber: 3, prUrl: 'https://example.org/medlar/pull/3' });
    const [copier, renamer] = ['copier', 'renamer'].map((name) => parent.fork(name));
    parent.note({ type: 'custom-title', customTitle: 'The medlar deal' });
    copier.note({ type: 'custom-title', customTitle: 'The medlar deal (fork)' });
    renamer.note({ type: 'custom-title', customTitle: 'Pears' });
    for (const fork of [copier, renamer]) fork.turn('Go on', 'Gone on.');
    const { root } = await ingested(writeSource([parent, renamer]));
    await withdrawFrom(root, parent.id);
    const archive = await ingested(writeSource([parent, copier, renamer]), root);
    expect(tracesOf('medlar', root)).toEqual([]);
    expect((await archive.catalogue()).sessions.map(({ title }) => title).sort()).toEqual([
      'Go on',
      'Pears',
    ]);
  });

  test('leaves its title with a parent and a stranger that have it too', async () => {
    const [parent, stranger] = [new Session('parent'), new Session('stranger')];
    const replies = [parent, stranger].map((session) => {
      session.note({ type: 'custom-title', customTitle: 'Medlars' });
      return `${session.id}#${session.turn('Begin', `Begun in ${session.id}`)}`;
    });
    parent.turn('Go on', 'Gone on.');
    const fork = parent.fork('fork');
    fork.turn('Part', 'Parted.');
    const source = writeSource([parent, stranger, fork]);
    const { root } = await ingested(source);
    for (const target of [...replies, fork.id]) await withdrawFrom(root, target);
    const { sessions } = await (await ingested(source, root)).catalogue();
    expect(sessions.map(({ title }) => title)).toEqual(['Medlars', 'Medlars']);
  });

  test('leaves no title that another file held in a cache', async () => {
    const [titled, holder] = [new Session('titled'), new Session('holder')];
    holder.note({
      type: 'summary',
      summary: 'About medlars',
      leafUuid: titled.turn('Hello', 'Hi'),
    });
    holder.turn('Other', 'Yes');
    const source = writeSource([titled, holder]);
    const { root } = await ingested(source);
    await withdrawFrom(root, titled.id);
    await ingested(source, root);
    await ingested(source, root);
    expect(tracesOf('medlar', root)).toEqual([]);
  });

  test.for([
    [{ session_id: 'abc' }, []],
    [{}, [['reply: Second try']]],
  ])(
    'that is a history %j does not come back when its last reply is made again',
    async ([fields, left]) => {
      const history = (reply) => {
        const messages = [
          { role: 'user', content: 'The medlar deal' },
          { type: 'function_call', call_id: 'c', name: 'find', arguments: '{"q":"medlar"}' },
          { role: 'assistant', content: reply },
        ];
        return writeFiles({ 'chat.json': JSON.stringify({ ...fields, messages }) });
      };
      const { root, report } = await ingested(history('First try'));
      await withdrawFrom(root, [...report.digests.keys()][0]);
      const archive = await ingested(history('Second try'), root);
      expect(tracesOf('medlar', root)).toEqual([]);
      expect((await archive.catalogue()).sessions.map((session) => told(archive, session))).toEqual(
        left,
      );
    },
  );

  test('does not come back as it grows, nor in a fork that arrives later', async () => {
    const { middle, child, source } = threeGenerations();
    const { root } = await ingested(source);
    await withdrawFrom(root, middle.id);
    middle.turn('More quince', 'More quince it is.');
    const between = sdkFork(middle, 'between');
    const late = sdkFork(between, 'late');
    late.turn('Add plums', 'Plums.');
    rmSync(join(root, '.stemma'), { recursive: true });
    const archive = await ingested(writeSource([middle, between, late], source), root);

    expect(tracesOf('quince', root)).toEqual([]);
    expect(told(archive, child)).toEqual([
      'prompt: Plant the orchard',
      'reply: Apples first.',
      'prompt: Add pears',
      'reply: Pears by the gate.',
    ]);
    expect(told(archive, late)).toEqual([
      'prompt: Plant the orchard',
      'reply: Apples first.',
      'prompt: Add plums',
      'reply: Plums.',
    ]);
    const stored = archive.stored();
    expect((await ingested(source, root)).stored()).toEqual(stored);
  });
});

describe('a message', () => {
  test('takes its queue lines, titles, images and copies, from whichever copy it is named by', async () => {
    const { middle, child, source, prompt } = threeGenerations();
    const sdk = sdkFork(middle, 'sdk');
    sdk.note({ type: 'custom-title', customTitle: 'Now the quince trees (fork)' });
    const copy = sdk.records.find(({ forkedFrom }) => forkedFrom?.messageUuid === prompt).uuid;
    const { root } = await ingested(writeSource([sdk], source));
    await withdrawFrom(root, `${sdk.id}#m-${copy.slice(0, 8)}`);
    const archive = await ingested(source, root);
    expect([
      ...tracesOf('quince trees', root),
      ...tracesOf('About quince', root),
      ...tracesOf('.png', root),
    ]).toEqual([]);
    for (const session of [middle, child, sdk])
      expect(told(archive, session)).toContain('reply: Quince by the wall.');
  });

  test('that is a call takes its result and its subagent', async () => {
    const { middle, source, call } = threeGenerations();
    const { root } = await ingested(source);
    await withdrawFrom(root, `${middle.id}#${call}`);
    const archive = await ingested(source, root);
    expect([...tracesOf('Study quince', root), ...tracesOf('likes sun', root)]).toEqual([]);
    expect(
      story(archive.transcript(middle.id).main).filter((line) => line.startsWith('withdrawn')),
    ).toHaveLength(1);
  });

  const agentFile = (session, id, fill) => {
    const agent = new Session(id, { isSidechain: true, sessionId: session.id });
    fill(agent);
    return { [`${session.id}/subagents/agent-${id}.jsonl`]: agent.jsonl };
  };

  /** Each gives the message to withdraw, and any side files. */
  const AFTERMATHS = {
    'a slash command its queue line and its expansion'(session) {
      session.note({ type: 'queue-operation', operation: 'enqueue', content: '/review sloe' });
      const command = session.user(
        '<command-name>/review</command-name>\n<command-args>sloe</command-args>',
      );
      session.user('Review this: sloe', { isMeta: true });
      return [command];
    },
    'a shell command its output'(session) {
      const command = session.user('<bash-input>cat a</bash-input>');
      session.user('<bash-stdout>sloe</bash-stdout><bash-stderr></bash-stderr>');
      return [command];
    },
    'a call the result that was written before it'(session) {
      session.user([{ type: 'tool_result', tool_use_id: 'c', content: 'sloe' }]);
      return [session.assistant([{ type: 'tool_use', id: 'c', name: 'Bash', input: {} }])];
    },
    'a background call its notification'(session) {
      const call = session.tool('Bash', { command: 'make' }, 'Running in the background');
      const [{ id }] = session.records.at(-2).message.content;
      session.user(
        `<task-notification>\n<tool-use-id>${id}</tool-use-id><summary>sloe</summary></task-notification>`,
      );
      return [call];
    },
    'a background call its notification, also one that quotes its own tags'(session) {
      const call = session.tool('Bash', { command: 'make' }, 'Running in the background');
      const [{ id }] = session.records.at(-2).message.content;
      session.user(
        `<task-notification><tool-use-id>${id}</tool-use-id><result>sloe </tool-use-id></result></task-notification>`,
      );
      return [call];
    },
    'a call the subagent in its own file'(session) {
      const call = session.tool('Task', { prompt: 'Look' }, 'Seen.');
      const { leaf } = session;
      session.user('Look', { isSidechain: true, parentUuid: null });
      session.assistant('sloe', { isSidechain: true });
      session.leaf = leaf;
      return [call];
    },
    'an interrupted call the subagent that has its prompt'(session) {
      const call = session.tool('Task', { prompt: 'Look' }, 'Interrupted', { isError: true });
      return [call, agentFile(session, 'a1', (agent) => agent.turn('Look', 'sloe'))];
    },
    "a call its subagent's subagent"(session) {
      const call = session.tool('Task', { prompt: 'Look' }, 'Seen.', {
        structured: { agentId: 'a1' },
      });
      const outer = agentFile(session, 'a1', (agent) => {
        agent.user('Look');
        agent.tool('Task', { prompt: 'Ask' }, 'Asked.\nagentId: a2');
      });
      return [
        call,
        { ...outer, ...agentFile(session, 'a2', (agent) => agent.turn('Dig', 'sloe')) },
      ];
    },
  };

  test.for(Object.entries(AFTERMATHS))('takes with %s', async ([, make]) => {
    const session = new Session('aftermath');
    session.turn('Begin', 'Begun.');
    const [target, files] = make(session);
    session.tool('Task', { prompt: 'Look' }, 'Stayed.', { structured: { agentId: 'a9' } });
    session.turn('End', 'Ended.');
    const bystander = agentFile(session, 'a9', (agent) => agent.turn('Look', 'damson'));
    const source = writeSource([session], writeFiles({ ...files, ...bystander }));
    const { root } = await ingested(source);
    expect(tracesOf('sloe', root)).not.toEqual([]);
    await withdrawFrom(root, `${session.id}#${target}`);
    expect(tracesOf('sloe', root)).toEqual([]);
    const archive = await ingested(source, root);
    expect(tracesOf('sloe', root)).toEqual([]);
    expect(tracesOf('damson', archive.store)).toHaveLength(1);
    expect(told(archive, session)).toEqual([
      'prompt: Begin',
      'reply: Begun.',
      'Task: Stayed.',
      'prompt: End',
      'reply: Ended.',
    ]);
  });

  test.for(['alone', 'with its session'])(
    'that is a plan, withdrawn %s, names the hand-off that repeats it',
    async (how) => {
      const plan = '# Plan\n\nPlant the sloe hedge';
      const [planner, doer] = [
        new Session('planner'),
        new Session('doer', { start: '2026-03-02T09:00:00Z' }),
      ];
      planner.user('Plan it');
      const call = planner.tool('ExitPlanMode', { plan }, 'Approved');
      const prompt = doer.user(
        `Implement the following plan:\n\n${plan}\n\nread the full transcript at: /x/${planner.id}.jsonl`,
      );
      const { root } = await ingested(writeSource([planner, doer]));
      const target = how === 'alone' ? `${planner.id}#${call}` : planner.id;
      expect((await withdrawFrom(root, target)).quoting).toEqual([`${doer.id}#${prompt}`]);
    },
  );

  test.for([
    ['Write', { content: 'The sloe recipe\nend\n' }, 'File created'],
    ['Read', {}, '1\tThe sloe recipe\n2\tend'],
  ])(
    'that is a %s takes the copies of its file that edits carry',
    async ([tool, input, result]) => {
      const session = new Session('copied');
      const edit = (file_path, originalFile) =>
        session.tool('Edit', { file_path, old_string: 'end', new_string: 'END' }, 'ok', {
          structured: { originalFile },
        });
      const file_path = '/home/ana/shop/gin.md';
      session.user('Begin');
      edit(file_path, 'An early draft\nend\n');
      const call = session.tool(tool, { file_path, ...input }, result);
      edit('/home/ana/shop/other.md', 'The damson recipe\nend\n');
      const later = edit(file_path, 'The sloe recipe\nby hand\nend\n');
      const fork = session.fork('fork');
      const { root } = await ingested(writeSource([session, fork]));

      const { onSameFile, fileCopies } = await withdrawFrom(root, `${session.id}#${call}`);
      expect([...fileCopies.values()]).toEqual([1, 1]);
      expect(tracesOf('early draft', join(root, 'content'))).toHaveLength(2);
      expect(onSameFile).toEqual(
        expect.arrayContaining([`${session.id}#${later}`, `${fork.id}#${later}`]),
      );
      expect(tracesOf('sloe', root)).toEqual([]);

      // A trimmed source has the later edit, but no longer the call that names its file.
      session.records = session.records.slice(-4);
      const archive = await ingested(writeSource([session]), root);
      expect(tracesOf('sloe', root)).toEqual([]);
      const { artefacts } = (await archiveOf(archive.run)).sessions.get(session.id);
      expect(artefacts.map(({ path, excerpt }) => [path, excerpt])).toEqual([
        ['gin.md', 'Only its edits are known.'],
        ['other.md', 'The damson recipe END'],
      ]);
    },
  );

  test('takes at once all that it will take, and not what only looks like it', async () => {
    const session = new Session('alike');
    const review = (what) => {
      const command = session.user(
        `<command-name>/review</command-name><command-args>${what}</command-args>`,
      );
      session.user('Review what you are given.', { isMeta: true });
      session.assistant(`Reviewed ${what.length}.`);
      return command;
    };
    const targets = [review('src/payments'), session.user('<bash-input>ls</bash-input>')];
    review('docs');
    targets.push(session.tool('Bash', { command: 'cat a' }, 'The sloe recipe, in full'));
    session.user('So far: The sloe recipe, in full', { isCompactSummary: true });
    session.tool('Task', { prompt: 'Look' }, 'See src/payments', { structured: { agentId: 'a1' } });
    session.note({ type: 'custom-title', customTitle: 'Build tools' });
    const source = writeSource([session]);
    const { root, stored } = await ingested(source);
    const counts = [];
    for (const target of targets)
      counts.push((await withdrawFrom(root, `${session.id}#${target}`)).records.get(session.id));
    expect(counts).toEqual([2, 1, 3]);
    expect(tracesOf('sloe', root)).toEqual([]);

    const before = stored();
    const archive = await ingested(source, root);
    expect(archive.stored()).toEqual(before);
    expect(told(archive, session)).toEqual([
      'reply: Reviewed 12.',
      'prompt: /review docs',
      'expansion: Review what you are given.',
      'reply: Reviewed 4.',
      'Task: See src/payments',
    ]);
    expect((await archive.catalogue()).sessions[0].title).toBe('Build tools');
  });

  test('in a history takes its reasoning and its own result, and no other of the same name', async () => {
    const turn = (city) => [
      { role: 'user', content: 'continue' },
      {
        role: 'assistant',
        content: null,
        function_call: { name: 'sky', arguments: `{"in":"${city}"}` },
      },
      { role: 'function', name: 'sky', content: `Sun in ${city}` },
      { role: 'assistant', content: `Fine in ${city}`, reasoning_content: `About ${city}` },
    ];
    const source = writeFiles({ 'chat.json': JSON.stringify([...turn('Oslo'), ...turn('Rome')]) });
    const { root, report, transcript } = await ingested(source);
    const [id] = report.digests.keys();
    for (const { kind, uuid } of transcript(id).main.turns[0].items)
      if (kind !== 'thinking') await withdrawFrom(root, `${id}#${uuid}`);
    expect(told(await ingested(source, root), { id })).toEqual([
      'prompt: continue',
      'sky: Sun in Rome',
      'thinking: About Rome',
      'reply: Fine in Rome',
    ]);
  });

  test('leaves a reply that quotes it, and names that reply', async () => {
    const session = new Session('quoted');
    const prompt = session.user('The code word is "marmalade"');
    const reply = session.assistant('You said: The code word is "marmalade".');
    const { root } = await ingested(writeSource([session]));
    expect((await withdrawFrom(root, `${session.id}#${prompt}`)).quoting).toEqual([
      `${session.id}#${reply}`,
    ]);
    const { code, stderr } = await stemma(['remove', `${session.id}#zzz`, '--root', root]);
    expect([code, stderr]).toEqual([1, expect.stringContaining('No message of session')]);
  });
});
