import { expect, test } from 'vitest';
import { sessionOf } from '../../scripts/bench/places.ts';
import { randomText } from '../../scripts/bench/secrets.ts';
import { configSchema } from '../../src/config/schema.ts';
import type { StoredRecord } from '../../src/model/records.ts';
import { inspect } from '../../src/redact/inspector.ts';
import { suspectsIn } from '../../src/redact/suspects.ts';
import { redactor } from './helpers.ts';

const options = { ...configSchema.parse({}).redact, secrets: [] };
const random = randomText('suspects');
const [key, hex, commit] = [random.word(24), random.hex(32), random.hex(40)];
const uuid = '3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b';

const said = (uuid: string, content: string): StoredRecord => ({
  type: 'user',
  uuid,
  message: { content },
});
const suspectsOf = (text: string) => suspectsIn(sessionOf(said('a', text)), options);
const found = (text: string) => suspectsOf(text).map(({ value, kind }) => [value, kind]);

test.for([
  ['new Client("§")', key, 'generated'],
  ['https://rpc.test/v3/§', hex, 'generated'],
  ['the key is §, thanks', uuid, 'generated'],
  ['wandb login §', commit, 'generated'],
  ['db:5432:shop:ada:§', 'Lantern42', 'password'],
  ['use § on staging', 'Otter#Creek9', 'password'],
  ["./run '§'", 'k9#Lp(2v!Qx]8Zr', 'password'],
  ['密码是§，谢谢', '88612345', 'password'],
  ['Das Passwort für den Server lautet §.', 'Sonnenblume', 'password'],
  ['ftp.login("ada", "§")', 'sunflower', 'password'],
  ['paid with § 04/28', '4539 1488 0343 6467', 'card'],
  ['She is on §.', '+44 20 7946 0123', 'telephone'],
] as const)('lists the value in %j', ([form, value, kind]) => {
  expect(found(form.replace('§', value))).toEqual([[value, kind]]);
});

test.for([
  `commit ${commit}\n${hex}  dist/shop.tgz\n"requestId": "${key}"`,
  `/tmp/${key}/a.log toolu_${key} ${uuid} sha256:${hex}`,
  'wait(30*time.Second); utf8RuneStart(x); base64 sha256 astro@7.5.1',
  'The password is required. PASS: 12345',
  '[redacted:password] width2',
  '4539148803436468, 2026-01-02 03:04, 1767225600000, 192.168.100.200',
])('explains %j', (text) => {
  expect(found(text)).toEqual([]);
});

test('a value beside a credential outranks one that stands alone', () => {
  const [alone, named] = suspectsOf(`${key}\n\nsigning key ${hex}`);
  expect(named?.score).toBeGreaterThan(alone?.score ?? Infinity);
});

test('every occurrence is placed, unless the session explains or allows the value', () => {
  const content = sessionOf(
    said('a', `Try\nit: ${key} or ${hex}`),
    said('b', `md5 ${hex} Otter#9x`),
  );
  content.outputs.set('o.txt', `start\n\n${key}`);
  expect(suspectsIn(content, { ...options, allow: ['Otter#9x'] })).toMatchObject([
    { value: key, holder: 'a', line: 1, text: `it: ${key} or ${hex}`, start: 4 },
    { value: key, holder: 'outputs/o.txt', line: 2, text: key, start: 0 },
  ]);
});

test('a plain word is a suspect when a tool types it into a password field', () => {
  const typed = (element: string) => {
    const content = [{ type: 'tool_use', name: 'type', input: { element, text: 'marmalade' } }];
    const session = sessionOf({ type: 'assistant', message: { content } });
    return suspectsIn(session, options).map(({ value }) => value);
  };
  expect([typed('Password box'), typed('Search box')]).toEqual([['marmalade'], []]);
});

test('`suspects` redacts them all, once, and the audit does not look for them', async () => {
  const text = `${key} Lantern42 ${commit}`;
  const subject = redactor({ suspects: true });
  const content = await subject.session(await subject.session(sessionOf(said('a', text))));
  expect(content.main[0]?.message?.content).toBe(`[redacted:suspect] [redacted:suspect] ${commit}`);
  expect([...subject.counts]).toEqual([['suspect', 2]]);
  expect(suspectsIn(content, options)).toEqual([]);
  expect(await inspect([{ text }], { ...options, suspects: true })).toEqual([]);
});

test.for(['a1', 'key a1b2c3d4 ', '1 ', 'a/'])('32 kB of %j takes linear time', (unit) => {
  const before = process.cpuUsage();
  suspectsOf(unit.repeat(32_000 / unit.length));
  expect(process.cpuUsage(before).user / 1e6).toBeLessThan(2);
});
