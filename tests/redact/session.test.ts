import { expect, test } from 'vitest';
import { findSurvivors, sessionOf, sessionText } from '../../scripts/bench/places.ts';
import { randomText } from '../../scripts/bench/secrets.ts';
import { applyReplacements, replacementsOf } from '../../src/agents/claude-code/edits.ts';
import { blocksOf, type StoredRecord } from '../../src/model/records.ts';
import { asObject, asString, type JsonObject } from '../../src/util/json.ts';
import { redactor } from './helpers.ts';

const random = randomText('session');
const token = () => `ghp_${random.word(36)}`;

function call(input: JsonObject): StoredRecord {
  return { type: 'assistant', message: { content: [{ type: 'tool_use', id: 'call', input }] } };
}

const inputOf = (record: StoredRecord) => asObject(blocksOf(record)[0]?.input);

test('no planted secret survives in any awkward place', async () => {
  expect(await findSurvivors('test')).toEqual([]);
});

test('structure is never rewritten, but the same names in an input are', async () => {
  const structure = (): StoredRecord => ({
    type: 'user',
    uuid: 'acme-1',
    parentUuid: 'acme-0',
    key: 'tag/acme-0/1',
    forkedFrom: { sessionId: 'acme', messageUuid: 'acme-0' },
    message: {
      id: 'acme',
      content: [{ type: 'tool_result', tool_use_id: 'acme', file: 'acme.txt', content: [] }],
    },
    toolUseResult: { agentId: 'acme', originalFileAfter: 'acme-0' },
  });
  const [kept, changed] = [structure(), call({ uuid: 'acme-1' })];
  await redactor({ words: ['acme', 'user', 'content', 'result'] }).session(
    sessionOf(kept, changed),
  );
  expect(kept).toEqual(structure());
  expect(inputOf(changed)).toEqual({ uuid: '[redacted:word]-1' });
});

test('an argument is known by its name', async () => {
  const record = call({
    password: random.lower(9),
    login: { Password: Number(`1${random.digits(7)}`) },
    env: [{ name: 'API_KEY', value: random.word(20) }],
    key: 'Enter',
    token: '<MY_TOKEN>',
  });
  await redactor().session(sessionOf(record));
  expect(inputOf(record)).toEqual({
    password: '[redacted:password]',
    login: { Password: '[redacted:password]' },
    env: [{ name: 'API_KEY', value: '[redacted:api-key]' }],
    key: 'Enter',
    token: '<MY_TOKEN>',
  });
});

test('keys that redact alike keep their values', async () => {
  const record = call({ [token()]: 1, [token()]: 2, ['__proto__']: 3 });
  await redactor().session(sessionOf(record));
  expect(JSON.stringify(inputOf(record))).toBe(
    '{"[redacted:github-token]":1,"[redacted:github-token] (2)":2,"__proto__":3}',
  );
});

test('a patch keeps its signs and its length', async () => {
  const armour = ` -----${'BEGIN'} PRIVATE KEY-----`;
  const lines = [armour, `-M${random.base64(63)}`, `+M${random.base64(63)}`, ' ', '+/home/ada/a'];
  const record = { type: 'user', toolUseResult: { structuredPatch: [{ lines }] } };
  await redactor().session(sessionOf(record));
  expect(record.toolUseResult.structuredPatch).toEqual([
    { lines: [armour, '-[redacted:private-key]', '+[redacted:private-key]', ' ', '+~/a'] },
  ]);
});

test('an edit still applies when only the file shows that its text is a secret', async () => {
  const password = random.password();
  const edit = call({ old_string: `${password}\nPORT=1`, new_string: `${password}\nPORT=2` });
  const toolUseResult = { originalFile: `DB_PASSWORD=${password}\nPORT=1\n` };
  const session = await redactor().session(sessionOf(edit, { type: 'user', toolUseResult }));
  expect(sessionText(session)).not.toContain(password);
  expect(
    applyReplacements(asString(toolUseResult.originalFile), replacementsOf(inputOf(edit))),
  ).toBe('DB_PASSWORD=[redacted:password]\nPORT=2\n');
});
