import { describe, expect, test } from 'vitest';
import { agentOf } from '../../src/sources/agents.ts';
import { lineageFacts } from '../../src/archive/lineage/facts.ts';
import { usageOutputs } from '../../src/emit/pages/usage.ts';
import { tombstoneOf } from '../../src/store/tombstones.ts';
import { addTombstones } from '../../src/store/write.ts';
import { archiveOf, ingested, story, writeFiles } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';

const claude = agentOf('claude-code');
const counts = (input_tokens, output_tokens = 10) => ({ input_tokens, output_tokens });
const call = (id) => [{ type: 'tool_use', id, name: 'Bash', input: { command: id } }];
const result = (id) => [{ type: 'tool_result', tool_use_id: id, content: 'ok' }];
const jsonl = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

async function usagePage({ run }) {
  return usageOutputs(await archiveOf(run), run.workspace.config)[0].pages[0];
}
const byModel = ({ models }) => models.map(({ name, input, output }) => [name, input, output]);
const inputOf = async (...sessions) =>
  (await usagePage(await ingested(writeSource(sessions)))).total.input;

describe('a gateway that repeats one message id', () => {
  const relayed = (input = 500) => ({ message: { id: 'proxy', usage: counts(input) } });
  function turns(name, ...replies) {
    const session = new Session(name);
    for (const reply of replies) {
      session.user(`Next in ${name}`);
      session.assistant(reply, relayed());
    }
    return session;
  }
  function loop(...inputs) {
    const session = new Session('loop');
    session.user('Go');
    inputs.slice(0, -1).forEach((input, at) => {
      session.assistant('Looking', relayed(input));
      session.assistant(call(`t${at}`), relayed(input));
      session.user(result(`t${at}`));
    });
    session.assistant('Found', relayed(inputs.at(-1)));
    return session;
  }

  test('has each reply counted, in every session', async () => {
    expect(await inputOf(turns('a', 'Yes', 'Yes'), turns('b', 'Yes', 'No'))).toBe(2000);
    expect(await inputOf(turns('a', 'Yes'), turns('b', 'No'))).toBe(1000);
  });

  test('has each step of a tool loop counted', async () => {
    expect(await inputOf(loop(100, 200, 300))).toBe(600);
    expect(await inputOf(loop(100, 100, 100))).toBe(300);
    const { lines } = lineageFacts(claude, 'loop', loop(100, 200).records);
    expect(lines.map(({ role }) => role).join()).toBe('prompt,reply,more,result,reply');
  });

  test('has a reply with parallel calls counted once', async () => {
    const session = turns('a', call('t1'));
    session.user(result('t1'));
    session.assistant(call('t2'), relayed());
    session.user(result('t2'));
    session.assistant('Both', relayed(700));
    expect(await inputOf(session)).toBe(1200);
  });

  test('has copies in forks counted once, also with new uuids', async () => {
    const parent = turns('a', 'Yes', 'Yes');
    const [plain, sdk] = [parent.fork('plain'), parent.fork('sdk')];
    for (const record of sdk.records) {
      record.forkedFrom = { sessionId: parent.id, messageUuid: record.uuid };
      record.uuid = `new-${record.uuid}`;
    }
    plain.user('Once more');
    plain.assistant('Yes', relayed());
    expect(await inputOf(parent, plain, sdk)).toBe(1500);
  });

  test('loses only the reply that is withdrawn', async () => {
    const [session, other] = [turns('a', 'Yes', 'Yes'), turns('b', 'Yes')];
    const source = writeSource([session, other]);
    const { root, store } = await ingested(source);
    addTombstones(store, session.id, [tombstoneOf(claude, session.records[1])]);
    const { transcript } = await ingested(source, root);
    const replies = (id) => story(transcript(id).main).filter((line) => line === 'reply: Yes');
    expect([replies(session.id).length, replies(other.id).length]).toEqual([1, 1]);
  });

  test('keeps the printed replies that the session file lacks', async () => {
    const [saved, whole] = [turns('a', 'Yes'), turns('a', 'Yes', 'No')];
    const log = whole.records
      .filter(({ type }) => type === 'assistant')
      .map(({ type, message }) => ({ type, message, session_id: saved.id }));
    const archive = await ingested(writeSource([saved], writeFiles({ 'a.log': jsonl(log) })));
    expect(story(archive.transcript(saved.id).main).slice(1)).toEqual(['reply: Yes', 'reply: No']);
  });
});

test("an advisor's tokens count once, under its own model", async () => {
  const session = new Session('advised');
  const iterations = [
    { type: 'message', ...counts(4) },
    { type: 'advisor_message', model: 'claude-wise', ...counts(7000, 600) },
  ];
  session.user('Which seed?');
  for (const text of ['Asking', 'Rye'])
    session.assistant(text, { message: { id: 'm', usage: { ...counts(4), iterations } } });
  expect(byModel(await usagePage(await ingested(writeSource([session]))))).toEqual([
    ['claude-wise', 7000, 600],
    ['claude-test', 4, 10],
  ]);
});

const rates = { input: 1, output: 0, cacheRead: 0, cacheWrite: 2 };
test.for([
  [rates, 2 + 8 * 2],
  [{ ...rates, cacheWrite1h: 5 }, 2 + 2 * 2 + 6 * 5],
  [{ ...rates, fast: { ...rates, input: 10, cacheWrite1h: 20 } }, 1 + 8 + 10 + 2 + 3 * 20],
])('one-hour writes and fast replies are priced by %j', async ([price, cost]) => {
  const session = new Session('priced');
  for (const speed of ['standard', 'fast']) {
    const cache_creation = { ephemeral_5m_input_tokens: 1e6, ephemeral_1h_input_tokens: 3e6 };
    const usage = { ...counts(1e6), cache_creation_input_tokens: 4e6, cache_creation, speed };
    session.user('Go');
    session.assistant('Gone', { message: { usage } });
  }
  const root = writeFiles({ 'stemma.config.json': JSON.stringify({ prices: { claude: price } }) });
  expect(await usagePage(await ingested(writeSource([session]), root))).toMatchObject({
    total: { cacheWrite: 8e6, cost },
    cacheWrite1h: 6e6,
  });
});

describe('a printed log', () => {
  const session = new Session('printed');
  session.turn('One', 'First');
  session.turn('Two', 'Second');
  const session_id = session.id;
  const [first, second] = session.records
    .filter(({ type }) => type === 'assistant')
    .map(({ type, uuid, message }) => ({ type, uuid, message, session_id }));
  const totals = (own, helper) => ({
    'claude-test[1m]': { inputTokens: own, outputTokens: own },
    'claude-small': { inputTokens: helper, outputTokens: helper },
  });
  const end = (text, modelUsage, extra) => ({
    ...{ type: 'result', session_id, uuid: text, result: text, usage: counts(30, 30), modelUsage },
    ...extra,
  });
  const since = (recent) => ({ model_usage_since_last_result: recent });

  test.for([
    ['a running total', [first, end('First', totals(30, 8)), second, end('Second', totals(60, 8))]],
    ['two runs', [first, end('First', totals(30, 4)), second, end('Second', totals(30, 4))]],
    ['a resumed total', [first, second, end('Second', totals(900, 80), since(totals(60, 8)))]],
    [
      'late results',
      [
        first,
        second,
        end('First', totals(60, 8)),
        end('Second', totals(60, 8), { result_index: 1 }),
      ],
    ],
  ])('with %s counts each model once, until the session file does', async ([, lines]) => {
    const log = writeFiles({ 'run.log': jsonl(lines) });
    const archive = await ingested(log);
    expect(story(archive.transcript(session_id).main)).toEqual(['reply: First', 'reply: Second']);
    expect(byModel(await usagePage(archive))).toEqual([
      ['claude-test', 60, 60],
      ['claude-small', 8, 8],
    ]);
    for (const name of [session_id, 'renamed']) {
      const { root } = await ingested(log);
      const both = await ingested(writeFiles({ [`${name}.jsonl`]: session.jsonl }), root);
      expect(byModel(await usagePage(both))).toEqual([['claude-test', 6, 20]]);
    }
  });
});
