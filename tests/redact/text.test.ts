import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plantedSecrets, randomText } from '../../scripts/bench/secrets.ts';
import { VENDORS } from '../../src/redact/layers/vendors.ts';
import { countMarkers } from '../../src/redact/marker.ts';
import { isGenerated } from '../../src/redact/values.ts';
import { shorten } from '../../src/util/text.ts';
import { redact, redactor } from './helpers.ts';

const random = randomText('text');
const token = `ghp_${random.word(36)}`;
const password = random.password();
const key = random.word(32);
const address = `${random.lower(6)}@${random.lower(8)}.org`;
const armour = (edge: string) => `-----${edge} PRIVATE KEY-----`;

test.for([
  [`use ${token}.`, 'use [redacted:github-token].'],
  [`a\\n${token}\\nb`, 'a\\n[redacted:github-token]\\nb'],
  [`key\x1b[1m${token}\x1b[0m\r\n`, 'key[redacted:github-token]\r\n'],
  [`X_API_KEY=${password} npm start`, 'X_API_KEY=[redacted:api-key] npm start'],
  [`{"password": "${password}", "a": 1}`, '{"password": "[redacted:password]", "a": 1}'],
  [`DB_PASS=${password},(x)!`, 'DB_PASS=[redacted:password]'],
  [`amqp://app:${password}@mq.shop.org/a`, 'amqp://app:[redacted:url-password]@mq.shop.org/a'],
  [`DB_PASS=ab<${password} npm start`, 'DB_PASS=[redacted:password] npm start'],
  [`<b>DB_PASS=${password}</b>`, '<b>DB_PASS=[redacted:password]</b>'],
  [`| API key | \`${key}\` | ok |`, '| API key | `[redacted:api-key]` | ok |'],
  [`The token for staging: **${key}**.`, 'The token for staging: **[redacted:token]**.'],
  [`gh secret set CI_KEY --body "${key}"`, 'gh secret set CI_KEY --body "[redacted:secret]"'],
  [`The token is ${key.slice(0, 7)}/aB3/${key.slice(-7)}.`, 'The token is [redacted:token].'],
  [`redis-cli -a ${password} ping`, 'redis-cli -a [redacted:password] ping'],
  [`/maps?key=${key}&z=1`, '/maps?key=[redacted:api-key]&z=1'],
  [`1\\. a\n\\* ${token.replace('_', '\\_')}\\!`, '1\\. a\n\\* [redacted:github-token]\\!'],
  [`\\<${address.replace('@', '\\@')}\\>`, '\\<[redacted:email]\\>'],
  [`TOKEN=a_${key} or a\\_${key}`, 'TOKEN=[redacted:token] or [redacted:token]'],
  ['/home/ada\\_l/a', '~/a'],
  [`Ada <${address}>`, 'Ada <[redacted:email]>'],
  [`to:\\n${address}`, 'to:\\n[redacted:email]'],
] as const)('removes the secret and nothing else (%#)', async ([text, expected]) => {
  expect(await redact(text)).toBe(expected);
});

test.for([
  'if (apiKey == "") return;',
  'TOKEN=<MY_TOKEN> API_KEY=your-api-key-here SECRET=${SECRET} PASSWORD=$PASSWORD',
  'const token = process.env.TOKEN;',
  'API_KEY=os.environ["API_KEY"]',
  'token: ${{ secrets.GITHUB_TOKEN }}',
  'interface Login { password: string; secret: Uint8Array; }',
  'def connect(user, password=None):',
  'connect(password=password, token=self.token)',
  'password = base64.b64encode(raw)',
  '{ password: "Enter your password", max_tokens: 4096, tokenType: "Identifier" }',
  '--- PASS: TestParsesV2Syntax (0.01s)',
  'PWD=/srv/shop',
  'Use a Bearer authentication header.',
  'postgres://user:password@localhost/shop and http://localhost:3000/@vite/client',
  'git@github.com:shop/shop.git astro@7.5.1 icon@2x.png noreply@shop.org ada@example.com',
  'npm_config_registry_override task-management-dashboard-v2 sk-learn-pipeline-tutorial',
  `ghp_${'x'.repeat(36)}`,
  `API_KEY_ID=${key} TOKEN_URL=${key} SECRET_FILE=${key} PASSWORD_HASH=${key} TOKEN_SHA256=${key}`,
  `the key ${key}, cache key: ${key}, tokens/${key}, gpg --recv-keys ${key}`,
  'TOKEN_EXPIRY=2026-01-01T00:00:00Z PASSWORD_POLICY=strict2024 max_tokens=100000000000',
  '**Password:** required\n| token | Uint8Array |\nFix the token 3f2b8c1e9a4d',
  'Callers pass 5m/15m/1h/6h/24h.',
  'Sign the token as RS256/ES384/PS512.',
  '| Token | v1/v2b/v3rc1/v4 |',
  'isinstance(key, (Ed25519PrivateKey, Ed448PrivateKey)); checkPassword(PK11SlotInfo *slot)',
  `| id | token |\n| ${key} | none |`,
  `| [redacted:github-token] | ${key} |`,
  `commit ${random.hex(40)}`,
  'key: 3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b',
  `data:image/png;base64,${random.base64(500_000)}`,
  `if (pem.startsWith('${armour('BEGIN')}')) {\n  return parse(pem);\n}`,
])('leaves ordinary text as written (%#)', async (text) => {
  expect(await redact(text)).toBe(text);
});

test('a title that is cut after redaction holds no fragment', async () => {
  expect(shorten(await redact(`Deploy with ${token}`), 24)).not.toContain(token.slice(0, 6));
});

test('a private key keeps its line numbers and counts once', async () => {
  const numbered = (lines: string[]) => lines.map((line, at) => `  ${at + 1}\t${line}`).join('\n');
  const body = [random.base64(64), random.base64(64), 'abc='].map((line) => `M${line}`);
  const subject = redactor();
  const [text] = await subject.texts([numbered([armour('BEGIN'), ...body, armour('END'), 'next'])]);
  const markers = body.map(() => '[redacted:private-key]');
  expect(text).toBe(numbered([armour('BEGIN'), ...markers, armour('END'), 'next']));
  expect([...subject.counts]).toEqual([['private-key', 1]]);
});

test('secretlint confirms a token that does not look generated', async () => {
  expect(await redact(`ghp_${'abc'.repeat(12)}`)).toBe('[redacted:github-token]');
  expect(performance.getEntriesByType('mark')).toEqual([]);
});

test('every rule of the preset has a vendor row, or a layer that replaces it', () => {
  const replaced = ['aws', 'basicauth', 'database-connection-string', 'gcp', 'privatekey'];
  const used = new Set(VENDORS.flatMap(({ rule }) => rule ?? []));
  expect(
    rules.map(({ meta }) => meta.id.replace('@secretlint/secretlint-rule-', '')).sort(),
  ).toEqual([...used, ...replaced, 'filter-comments'].sort());
});

test('no match crosses from one text into the next', async () => {
  const texts = ['password: "', `${password}"`, armour('BEGIN'), random.base64(64), 'a', '', 'b'];
  expect(await redactor({ patterns: ['^a\\W+b'] }).texts(texts)).toEqual(texts);
});

test("the team's words, patterns and allow-list", async () => {
  const options = { words: ['acme', 'a.b'], patterns: ['CASE-\\d+', 'z*'], allow: ['Acme Open'] };
  expect(await redact('ACME_URL AcmeClient pacmen axb CASE-12 Acme Open', options)).toBe(
    '[redacted:word]_URL [redacted:word]Client pacmen axb [redacted:pattern] Acme Open',
  );
  const kept = `${token} ${address} /home/runner/work`;
  expect(await redact(kept, { emails: false, allow: [token, '/home/runner'] })).toBe(kept);
});

test.for([
  ['Jose\u0301', 'JOS\u00c9, Jos\u00e9e', '[redacted:word], Jos\u00e9e'],
  ['Caf\u00e9', 'cafe\u0301, Cafe\u0301s', '[redacted:word], Cafe\u0301s'],
  ['Acme Corp', 'Acme  Corp, Acme\u00a0Corp', '[redacted:word], [redacted:word]'],
  ['Acme Corp', 'Acme\r\nCorp', '[redacted:word]\r\n[redacted:word]'],
  ['Acme Corp', ' 9\tAcme\n10\tCorp', ' 9\t[redacted:word]\n10\t[redacted:word]'],
  ['acme_db', 'acme\\_db', '[redacted:word]'],
] as const)('the word %s is found however it is spelt (%#)', async ([word, text, expected]) => {
  expect(await redact(text, { words: [word] })).toBe(expected);
});

test('counts are of new redactions, and agree with the markers', async () => {
  const subject = redactor();
  const texts = await subject.texts([token, token, `/home/ada ${address}`]);
  await subject.texts(texts);
  const markers = new Map<string, number>();
  countMarkers(texts.join(' '), markers);
  expect(Object.fromEntries(subject.counts)).toEqual({ 'github-token': 2, email: 1 });
  expect(markers).toEqual(subject.counts);
});

test('redacting again changes nothing, and no line is lost', async () => {
  const options = { words: ['redacted', 'token'], patterns: ['<[^>]*>'] };
  const piece = fc.oneof(
    fc.constantFrom(...plantedSecrets('again').map(({ text }) => text)),
    fc.constantFrom(' ', '\n', '\\n', '"', '=', '@', '<', '>', '/home/ada', 'password', 'token: '),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 8 }), async (pieces) => {
      const once = await redact(pieces.join(''), options);
      expect(await redact(once, options)).toBe(once);
      expect(once.split('\n')).toHaveLength(pieces.join('').split('\n').length);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.for([
  'a',
  ' ',
  '\\',
  'a@',
  'eyJ',
  'ghp_',
  'token=',
  'password="',
  '://a:',
  armour('BEGIN'),
  '\\_',
  'token ',
  'token-',
  'tokens,',
  "PASSWORD=a'",
  'curl -u "',
  'a \\\n',
])('256 kB of %j takes linear time', async (unit) => {
  const before = process.cpuUsage();
  await redact(unit.repeat(256_000 / unit.length));
  expect(process.cpuUsage(before).user / 1e6).toBeLessThan(3);
});

test('a secret at the end of a 5 MB line is found', async () => {
  const text = await redact(`${'aB3'.repeat(1_700_000)} ${token}`);
  expect(text.slice(-27)).toBe('aB3 [redacted:github-token]');
});

test.for(['eyJ', 'Bearer ', 'password='])('a 20 MB word after %j is no error', async (start) => {
  await expect(redact(start + 'aB3'.repeat(7_000_000))).resolves.toBeTypeOf('string');
});

test('a random value whose case seldom changes is known by its letters', () => {
  expect(['NL5KRUzAuxobGAugqBwehaeo', 'defaultServiceAccountName'].map(isGenerated)).toEqual([
    true,
    false,
  ]);
});
