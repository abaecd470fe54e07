// Invented secrets, generated from a seed so that none is ever committed.
import { createHash } from 'node:crypto';

export interface PlantedSecret {
  name: string;
  /** The secret as it would appear, with any context that gives it away. */
  text: string;
  /** What must not be published. */
  parts: string[];
}

const DIGITS = '0123456789';
const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LOWER = UPPER.toLowerCase();
const ALPHANUMERIC = UPPER + LOWER + DIGITS;

export function randomText(seed: string) {
  let calls = 0;
  const from = (alphabet: string) => (length: number) => {
    const bytes = createHash('shake256', { outputLength: length }).update(`${seed}/${calls++}`);
    return Array.from(bytes.digest(), (byte) => alphabet[byte % alphabet.length]).join('');
  };
  const word = from(ALPHANUMERIC);
  return {
    word,
    digits: from(DIGITS),
    lower: from(LOWER),
    letters: from(UPPER + LOWER),
    capitals: from(`${UPPER}234567`),
    hex: from(`${DIGITS}abcdef`),
    urlSafe: from(`${ALPHANUMERIC}_-`),
    base64: from(`${ALPHANUMERIC}+/`),
    password: () => word(11) + from(DIGITS)(1) + from(LOWER)(2),
  };
}

type Random = ReturnType<typeof randomText>;
type Planting = Omit<PlantedSecret, 'name'>;

/** A template whose substitutions are the secret parts. */
function plant(context: TemplateStringsArray, ...parts: string[]): Planting {
  return { text: String.raw({ raw: context }, ...parts), parts };
}

const base64 = (text: string) => Buffer.from(text).toString('base64');
const base64Url = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');

function privateKey(r: Random, label: string, edit = (lines: string[]) => lines): Planting {
  const parts = [
    `MII${r.base64(61)}`,
    r.base64(64),
    r.base64(64),
    r.base64(64),
    `${r.base64(14)}==`,
  ];
  const lines = [`-----BEGIN ${label}-----`, ...parts, `-----END ${label}-----`];
  return { text: edit(lines).join('\n'), parts };
}

const KINDS: Record<string, (r: Random) => Planting> = {
  '1Password': (r) => plant`ops_${base64(JSON.stringify({ key: r.word(120) }))}`,
  age: (r) => plant`AGE-SECRET-KEY-1${r.capitals(58)}`,
  Anthropic: (r) => plant`sk-ant-api03-${r.urlSafe(93)}AA`,
  'Anthropic OAuth': (r) => plant`sk-ant-oat01-${r.urlSafe(95)}`,
  Atlassian: (r) => plant`ATATT3${r.urlSafe(120)}`,
  'AWS key id': (r) => plant`AKIA${r.capitals(16)}`,
  'AWS secret': (r) => plant`aws_secret_access_key = ${r.base64(40)}`,
  'Azure storage': (r) => plant`AccountName=shop;AccountKey=${r.base64(86)}==;Suffix=core`,
  'Azure SAS': (r) => plant`https://files.example.com/a?sv=2024&sig=${r.word(42)}7%3D`,
  Cloudflare: (r) => plant`cfut_${r.word(40) + r.hex(8)}`,
  Databricks: (r) => plant`dapi${r.hex(32)}`,
  DigitalOcean: (r) => plant`dop_v1_${r.hex(64)}`,
  Discord: (r) => plant`https://discord.com/api/webhooks/1234567890/${r.urlSafe(68)}`,
  Docker: (r) => plant`dckr_pat_${r.urlSafe(27)}`,
  Figma: (r) => plant`figd_${r.urlSafe(40)}`,
  GitHub: (r) => plant`ghp_${r.word(36)}`,
  'GitHub, cut off': (r) => plant`gho_${r.word(28)}`,
  'GitHub, fine-grained': (r) => plant`github_pat_${r.word(22)}_${r.word(59)}`,
  GitLab: (r) => plant`glpat-${r.urlSafe(20)}`,
  Google: (r) => plant`AIzaSy${r.urlSafe(33)}`,
  Grafana: (r) => plant`glc_${r.base64(80)}`,
  Groq: (r) => plant`gsk_${r.word(52)}`,
  'Hugging Face': (r) => plant`hf_${r.letters(34)}`,
  Linear: (r) => plant`lin_api_${r.word(40)}`,
  Notion: (r) => plant`ntn_${r.digits(11) + r.word(35)}`,
  npm: (r) => plant`npm_${r.word(36)}`,
  npmrc: (r) => plant`//registry.example.com/:_authToken=${r.hex(32)}`,
  OpenAI: (r) => plant`sk-proj-${r.urlSafe(74)}T3BlbkFJ${r.word(74)}`,
  PyPI: (r) => plant`pypi-AgE${r.urlSafe(90)}`,
  SendGrid: (r) => plant`SG.${r.urlSafe(22)}.${r.urlSafe(43)}`,
  Shopify: (r) => plant`shpat_${r.hex(32)}`,
  Slack: (r) => plant`xoxb-${r.digits(12)}-${r.digits(13)}-${r.word(24)}`,
  'Slack webhook': (r) => plant`https://hooks.slack.com/services/T0123/B0123/${r.word(24)}`,
  Stripe: (r) => plant`sk_live_${r.word(24)}`,
  Tailscale: (r) => plant`tskey-auth-${r.word(12)}-${r.word(32)}`,
  Telegram: (r) => plant`123456789:AA${r.urlSafe(33)}`,
  Vault: (r) => plant`hvs.${r.urlSafe(95)}`,
  Vercel: (r) => plant`vcp_${r.word(24)}`,
  'unlisted vendor': (r) => plant`ZEPHYR_API_KEY=${r.word(32)}`,
  'exported token': (r) => plant`export DEPLOY_TOKEN="${r.hex(40)}"`,
  'key header': (r) => plant`curl -H 'X-Api-Key: ${r.word(30)}' localhost`,
  'query parameter': (r) => plant`https://example.com/?access_token=${r.hex(32)}&page=2`,
  'JSON secret': (r) => plant`{"clientSecret": "${r.urlSafe(32)}"}`,
  'YAML password': (r) => plant`  password: ${r.password()}`,
  'password of letters': (r) => plant`DB_PASSWORD=${r.lower(12)}`,
  'password with symbols': (r) => plant`password = '${r.word(8)}#$ (!${r.word(8)}'`,
  'XML password': (r) => plant`<password>${r.password()}</password>`,
  'name and value': (r) => plant`- name: SMTP_PASSWORD\n  value: ${r.password()}`,
  'password flag': (r) => plant`deploy --password ${r.password()} --yes`,
  'password in prose': (r) => plant`The password is ${r.password()}.`,
  'curl user': (r) => plant`curl -s -u ada:${r.password()} localhost`,
  'MySQL flag': (r) => plant`mysql -u root -p${r.password()} shop`,
  'SQL password': (r) => plant`CREATE ROLE shop WITH PASSWORD '${r.password()}';`,
  'database URL': (r) => plant`postgres://shop:${r.password()}@db.internal:5432/shop`,
  'Redis URL': (r) => plant`redis://:${r.word(8)}@${r.word(8)}@cache:6379`,
  'token in a remote': (r) => plant`https://${r.hex(40)}@git.example.com/shop.git`,
  bearer: (r) => plant`Authorization: Bearer ${r.urlSafe(40)}`,
  basic: (r) => plant`Authorization: Basic ${base64(`ada:${r.password()}`)}`,
  cookie: (r) => plant`Cookie: theme=dark; sid=${r.hex(32)}`,
  JWT: (r) =>
    plant`${base64Url({ alg: 'HS256' })}.${base64Url({ sub: r.word(9) })}.${r.urlSafe(43)}`,
  'private key': (r) => privateKey(r, 'RSA PRIVATE KEY'),
  'private key, no END': (r) => privateKey(r, 'OPENSSH PRIVATE KEY', (lines) => lines.slice(0, -2)),
  'private key, no BEGIN': (r) => privateKey(r, 'PRIVATE KEY', (lines) => lines.slice(2)),
  'private key, numbered': (r) =>
    privateKey(r, 'EC PRIVATE KEY', (lines) => lines.map((line, at) => `   ${at + 1}→${line}`)),
  'private key, one line': (r) => privateKey(r, 'PRIVATE KEY', (lines) => [lines.join(' ')]),
  'private key, encrypted': (r) =>
    privateKey(r, 'RSA PRIVATE KEY', (lines) =>
      lines.toSpliced(1, 0, 'Proc-Type: 4,ENCRYPTED', ''),
    ),
  'private key, in base64': (r) => plant`key-data: ${base64(privateKey(r, 'PRIVATE KEY').text)}`,
  'name with a suffix': (r) => plant`API_KEY_OPENAI=${r.word(32)}`,
  'token with a suffix': (r) => plant`GITHUB_TOKEN_CI=${r.hex(40)}`,
  'password with a suffix': (r) => plant`DB_PASSWORD_READONLY=${r.word(24)}`,
  'list of keys': (r) => plant`apiKeys: ["${r.word(32)}", "${r.word(32)}"]`,
  'bold label': (r) => plant`**Password:** ${r.word(24)}`,
  'bold name': (r) => plant`**API_KEY**: ${r.word(32)}`,
  'name in words': (r) => plant`API key: ${r.urlSafe(32)}`,
  'table row': (r) => plant`| DB_PASSWORD | ${r.word(24)} |`,
  'name and value, numbered': (r) =>
    plant`    12→  - name: DB_PASSWORD\n    13→    value: ${r.password()}`,
  'name and value, changed': (r) =>
    plant`   - name: DB_PASSWORD\n-    value: ${r.password()}\n+    value: ${r.password()}`,
  'value on the next line': (r) => plant`const apiKey =\n  '${r.word(48)}';`,
  'aws configure': (r) => plant`aws configure set aws_secret_access_key ${r.base64(40)}`,
  'aws prompt': (r) => plant`AWS Secret Access Key [None]: ${r.base64(40)}`,
  Dockerfile: (r) => plant`ENV API_KEY ${r.word(32)}`,
  setx: (r) => plant`setx API_KEY "${r.word(32)}"`,
  'C macro': (r) => plant`#define WIFI_PASSWORD "${r.word(24)}"`,
  'Go constant': (r) => plant`const apiKey string = "${r.word(32)}"`,
  'header set in code': (r) => plant`req.Header.Set("X-API-Key", "${r.hex(32)}")`,
  'raw string': (r) => plant`API_KEY = r"${r.word(32)}"`,
  'triple quotes': (r) => plant`password = """${r.word(24)}"""`,
  'default value': (r) => plant`const key = process.env.API_KEY || "${r.word(32)}";`,
  'password with <': (r) => plant`DB_PASSWORD=ab<${r.word(24)}`,
  'password with (': (r) => plant`DB_PASSWORD=(${r.word(24)}`,
  'password with a quote': (r) => plant`DB_PASSWORD=abcd'${r.word(24)}`,
  'no-break space': (r) => plant`password:\u00a0${r.password()}`,
  'escaped token': (r) => plant`ghp\\_${r.word(36)}`,
  'escaped name': (r) => plant`X\\_API\\_KEY=${r.word(24)}`,
  'escaped address': (r) => plant`${r.lower(12)}\\@${r.lower(10)}.org`,
  'JSON in HTML': (r) => plant`{&quot;password&quot;:&quot;${r.password()}&quot;}`,
  'URL in a URL': (r) => plant`?next=a%26password%3D${r.password()}`,
  'e-mail address': (r) => plant`${r.lower(12)}@${r.lower(10)}.org`,
};

/** One secret of every kind. The same seed gives the same secrets. */
export function plantedSecrets(seed: string): PlantedSecret[] {
  const random = randomText(seed);
  return Object.entries(KINDS).map(([name, generate]) => ({ name, ...generate(random) }));
}

const FRAGMENT_LENGTH = 10;

/** Whether ten characters in a row of a secret are left, or all of a shorter part. */
export function survives({ parts }: PlantedSecret, published: string): boolean {
  return parts.some((part) =>
    Array.from({ length: Math.max(part.length - FRAGMENT_LENGTH, 0) + 1 }).some((_, start) =>
      published.includes(part.slice(start, start + FRAGMENT_LENGTH)),
    ),
  );
}
