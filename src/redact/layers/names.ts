// Decides whether a value is a credential, from the name it is given.
import { distinct } from '../../util/collections.ts';
import { isGenerated, isPlaceholder, looksLikeToken, looksRandom } from '../values.ts';

export interface SecretName {
  kind: string;
  /** A word that every such name contains. Text with no hint of any row is never examined. */
  hint: RegExp;
  /** Matches the end of a name in snake case. */
  ending: RegExp;
  accepts: (value: string) => boolean;
}

const QUALIFIER =
  /(?:_(?:\d+|v\d|prod|production|staging|dev|live|test|old|new|value|b64|base64))+$/;
/** A name that ends in one of these, like `token_url`, describes a secret but does not hold one. */
const ABOUT =
  /^(?:id|uuid|guid|arn|ur[il]|endpoint|host|address|file|path|dir|name|ref|type|hash|hashed|sha\d*|md5|digest|checksum|fingerprint|thumbprint|etag|commit|version|prefix|pattern|regexp?|chars|charset|alphabet|public|pub|at)s?$/;
const MAX_SUFFIX_WORDS = 3;
const NOT_A_VALUE =
  /^(?:0x\w\w|true|false|null|nil|none|undefined|yes|no|on|off|str|string|text|number|bool|boolean|any|bytes|required|optional|hidden|empty|unset|secret|pass|pwd|postgres|root|admin|user|bar)$/i;
const LOCATION = /^(?:~|\.{1,2}|[A-Z]:)[/\\]|^\/[a-z.]+(?:\/|$)|^[a-z]{2,12}:\/\/|^arn:/;
const VARIABLE_NAME = /^[A-Z]+\d?(?:_[A-Z]+\d?)+$/;
const LABEL =
  /^[A-Za-z _.:-]*pass(?:word|wd|phrase)[A-Za-z _.:?!-]*$|^[A-Z][a-z]+(?: [a-z]+)+[.!?]?$/i;

/** Base64 may start like a path. */
function isBase64(value: string): boolean {
  return /^[A-Za-z\d+/=]{32}/.test(value) && /[A-Z]/.test(value) && looksRandom(value);
}

function isLiteral(value: string): boolean {
  return !(
    NOT_A_VALUE.test(value) ||
    (LOCATION.test(value) && !isBase64(value)) ||
    VARIABLE_NAME.test(value) ||
    isPlaceholder(value)
  );
}

/** People choose passwords, so plain words count too. */
export function isPassword(value: string): boolean {
  const isLabel = value.length < 200 && LABEL.test(value) && /pass|^[A-Z]/.test(value);
  return value.length >= 4 && !isLabel && !/^\s|\s$/.test(value) && isLiteral(value);
}

function isChosenSecret(value: string): boolean {
  return value.length >= 8 && !/\s/.test(value) && isLiteral(value);
}

function isToken(value: string): boolean {
  return isChosenSecret(value) && looksLikeToken(value);
}

/** The strictest test, for names such as `auth` or `x_key` that usually hold no secret. */
function isClearlyRandom(value: string): boolean {
  return (
    /^[\w+/=-]*[A-Za-z\d+/]{20}/.test(value.slice(0, 64)) && isToken(value) && looksRandom(value)
  );
}

/** The first row whose name fits decides. */
const SECRET_NAMES: SecretName[] = [
  {
    kind: 'password',
    hint: /pass|pwd/,
    ending:
      /(?:password|passwd|passphrase|_pwd|(?:db|user|smtp|mail|admin|redis|require|ssh|store|key)_?pass)$/,
    accepts: isPassword,
  },
  { kind: 'password', hint: /pass|pwd/, ending: /(?:^|_)(?:pass|pwd)$/, accepts: isToken },
  {
    kind: 'secret',
    hint: /secret/,
    ending: /secret(?:_?access)?(?:_?key(?:_base)?)?$/,
    accepts: isChosenSecret,
  },
  { kind: 'api-key', hint: /key/, ending: /api_?key$/, accepts: isChosenSecret },
  {
    kind: 'secret',
    hint: /key/,
    ending:
      /(?:access|account|app|auth|client|encryption|licen[sc]e|master|private|service|session|signing|subscription)_?key$/,
    accepts: isToken,
  },
  {
    kind: 'token',
    hint: /token/,
    ending: /(?<!(?:page|next|continuation|cancel|sync)_)token$/,
    accepts: isToken,
  },
  { kind: 'token', hint: /_pat\b/, ending: /_pat$/, accepts: isClearlyRandom },
  {
    kind: 'secret',
    hint: /auth|credential/,
    ending: /(?:^|_)(?:auth|authorization|credentials?)$/,
    accepts: isClearlyRandom,
  },
  {
    kind: 'secret',
    hint: /key/,
    ending: /(?<!public|pub|cache|primary|foreign|sort|idempotency|publishable)_key$/,
    accepts: isClearlyRandom,
  },
];

export const NAME_HINT = new RegExp(
  distinct(SECRET_NAMES.map(({ hint }) => hint.source)).join('|'),
  'i',
);

function snakeCase(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[^A-Za-z\d]+/g, '_')
    .toLowerCase();
}

/** The kind of secret that a name suggests, and the test of its value. */
export function secretNamed(name: string): SecretName | undefined {
  if (!NAME_HINT.test(name)) return undefined;
  const words = snakeCase(name.slice(-64)).replace(QUALIFIER, '');
  const secret = endingIn(words);
  if (secret) return secret;
  const likely = beforeSuffix(words.split('_'));
  // A weak name such as `x_key` may have a suffix only in a shell variable: `STRIPE_KEY_EU`.
  if (!likely || (likely.accepts === isClearlyRandom && /[a-z]/.test(name))) return undefined;
  return { ...likely, accepts: (value) => isGenerated(value) && likely.accepts(value) };
}

function endingIn(words: string): SecretName | undefined {
  return SECRET_NAMES.find(({ ending }) => ending.test(words));
}

/** Finds a secret's name before a plural or a suffix: `API_KEYS`, `API_KEY_OPENAI`. A weak sign. */
function beforeSuffix(words: string[]): SecretName | undefined {
  for (let dropped = 0; dropped <= MAX_SUFFIX_WORDS && words.length > 0; dropped += 1) {
    const secret = endingIn(words.join('_').replace(/(?<!s)s$/, ''));
    if (secret) return secret;
    if (ABOUT.test(words.pop() ?? '')) break;
  }
  return undefined;
}

/** Prose writes `API key` or `access key`. After most words, though, a key is no secret. */
export function keyCalled(wordBefore: string): SecretName | undefined {
  const secret = secretNamed(`${wordBefore}_key`);
  return secret?.accepts === isClearlyRandom ? undefined : secret;
}
