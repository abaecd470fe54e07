// Decides whether a value is a credential, from the name it is given.
import { distinct } from '../../model/collections.ts';
import { hasLettersAndDigits, isPlaceholder, looksRandom } from '../values.ts';

interface SecretName {
  kind: string;
  /** A word that every such name holds. Text without any row's word is never examined. */
  hint: RegExp;
  /** Matches the end of a name in snake case. */
  ending: RegExp;
  accepts: (value: string) => boolean;
}

const QUALIFIER =
  /(?:_(?:\d+|v\d|prod|production|staging|dev|live|test|old|new|value|b64|base64))+$/;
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
  if (!isChosenSecret(value)) return false;
  return hasLettersAndDigits(value) || (value.length >= 16 && looksRandom(value));
}

/** For names that usually mean something else. */
function isUnmistakable(value: string): boolean {
  return (
    /^[\w+/=-]*[A-Za-z\d+/]{20}/.test(value.slice(0, 64)) && isToken(value) && looksRandom(value)
  );
}

/** The first row whose name fits decides. */
const SECRET_NAMES: SecretName[] = [
  {
    kind: 'password',
    hint: /pass|pwd/,
    ending: /(?:password|passwd|passphrase|_pwd|(?:db|user|smtp|mail|admin|redis|ssh)_?pass)$/,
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
  {
    kind: 'secret',
    hint: /auth|credential/,
    ending: /(?:^|_)(?:auth|authorization|credentials?)$/,
    accepts: isUnmistakable,
  },
  {
    kind: 'secret',
    hint: /key/,
    ending: /(?<!public|pub|cache|primary|foreign|sort|idempotency|publishable)_key$/,
    accepts: isUnmistakable,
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
  return SECRET_NAMES.find(({ ending }) => ending.test(words));
}
