import { expect, test } from 'vitest';
import { sessionOf } from '../../scripts/bench/places.ts';
import { randomText } from '../../scripts/bench/secrets.ts';
import { recallSecrets } from '../../src/redact/known-secrets.ts';
import { redact, redactor } from './helpers.ts';

const said = (content: string) => sessionOf({ type: 'user', uuid: 'a', message: { content } });

test('a given value goes inside words, escaped, and in JSON or a URL', async () => {
  const secrets = ['plum_tree', 'a "b"/c d'].map((value) => ({ value, kind: 'secret' as const }));
  const text = String.raw`xplum_treex plum\_tree "a \"b\"/c d" ?q=a%20%22b%22%2Fc%20d plum`;
  expect(await redact(text, { secrets })).toBe(
    'x§x § "§" ?q=§ plum'.replaceAll('§', '[redacted:secret]'),
  );
});

test('thousands of values with one prefix are all found', async () => {
  const random = randomText('many');
  const values = Array.from({ length: 2000 }, () => `shop-${random.lower(12)}`);
  const secrets = values.map((value) => ({ value, kind: 'reviewed' as const }));
  expect(await redact(values.join(' '), { secrets })).toBe(
    values.map(() => '[redacted:reviewed]').join(' '),
  );
});

test.for([
  ['Ring §', '+44 20 7946 0123'],
  ['Ring §.', '202.555.0123'],
  ['§ (§) and more', '020 7946 0123'],
  ['Try § first', 'otter'],
  ['It is "§"', 'two plain words'],
] as const)('a teammate who ingests %j again keeps %j out', async ([form, value]) => {
  const text = form.replaceAll('§', value);
  const stored = await redactor({ secrets: [{ value, kind: 'reviewed' }] }).session(said(text));
  const incoming = said(text);
  incoming.outputs.set('new.txt', `again ${value}!`);
  const { main, outputs } = await redactor().session(incoming, recallSecrets(stored, incoming));
  expect(main[0]?.message?.content).toBe(form.replaceAll('§', '[redacted:reviewed]'));
  expect(outputs.get('new.txt')).toBe('again [redacted:reviewed]!');
});
