import { expect, test } from 'vitest';
import { randomText } from '../../scripts/bench/secrets.ts';
import { redact } from './helpers.ts';

const secret = randomText('layout').password() + randomText('more').password();
const numbered = (text: string) => text.replace(/^/gm, ' 12\t');
const added = (text: string) => `@@ -0,0 +1,3 @@\n${text.replace(/^/gm, '+')}`;
const removed = (text: string) => `@@ -1,3 +0,0 @@\n${text.replace(/^/gm, '-')}`;
const withReturns = (text: string) => text.replaceAll('\n', '\r\n');

test.for([
  ['curl -sSu ada:§ https://shop.test', 'password'],
  ["curl https://shop.test \\\n  -d 'a; b' \\\n  --user 'ada:§' \\\n  -v", 'password'],
  ['curl.exe https://shop.test `\n  -uada:§', 'password'],
  ["curl shop.test \\\n  -b 'sid=§'", 'cookie', "curl shop.test \\\n  -b '§'"],
  ['mysql -h db \\\n  -u root -p§ shop', 'password'],
  ['docker login r.test \\\n  -p \\\n  §', 'password'],
  ['az login -u ada -p "§"', 'password'],
  ['keytool -list -storepass §', 'password'],
  ['echo § | docker login --password-stdin', 'password'],
  ['machine ftp.test\n  login ada\n  password §', 'password'],
  ['client_secret: >-\n  §', 'secret'],
  ["const API_SECRET =\n  '§';", 'secret'],
  ['"db_password": {\n  "sensitive": true,\n  "value": "§"\n}', 'password'],
  ['"name": "API_SECRET",\n"slot": false,\n"value": "§"', 'secret'],
  ['shop:§@tcp(db:3306)/shop', 'url-password'],
] as [string, string, string?][])('%j is read in any layout', async ([form, kind, left = form]) => {
  for (const layOut of [String, numbered, added, removed, withReturns]) {
    expect(await redact(layOut(form).replace('§', secret))).toBe(
      layOut(left).replace('§', `[redacted:${kind}]`),
    );
  }
});

test('both sides of a diff belong to the name above them', async () => {
  expect(await redact("@@ -1,2 +1,2 @@\n password =\n-  'otter12';\n+  'heron34';")).toBe(
    "@@ -1,2 +1,2 @@\n password =\n-  '[redacted:password]';\n+  '[redacted:password]';",
  );
});

test.for([
  'if not password:\n    return',
  'password:\n  type: string',
  'mysql -u root -p shop2',
  'curl -u "$USER:$PASSWORD" -b jar.txt shop.test; sort -u a:b1234',
  'sshpass -f file ssh -p 2222 host',
  'docker run -u root -p 8080:80 shop',
])('leaves %j', async (text) => {
  expect(await redact(text)).toBe(text);
});
