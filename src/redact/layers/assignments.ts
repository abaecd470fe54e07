// Reads `name = value` in the syntaxes of code, configuration, command lines and URLs.
import type { Span } from '../../util/edits.ts';
import { matchAt } from '../spans.ts';
import { hasLettersAndDigits, isGenerated, looksRandom } from '../values.ts';
import { NAME_HINT, type SecretName } from './names.ts';

const QUOTE = String.raw`\\{0,7}["'\x60]`;
/** Space between fields. Inside a JSON string, it may still hold a line number or a diff's sign. */
const SPACE = String.raw`(?:[\s\d→+-]|\\{1,4}[nrt]){0,64}`;
/** A field such as `"type": "string"`, which may stand between a name and its value. */
const OTHER_FIELD = String.raw`\s{0,64}"(?!name|key)\w{1,32}": ?(?:"[\w -]{0,32}"|\w{1,12}),`;
/** `name: "API_KEY", value: "…"`, and `"api_key": { "value": "…" }`. */
const VALUE_FIELD = new RegExp(
  String.raw`(?:${QUOTE})?(?:(?:,|: ?\{)(?:${OTHER_FIELD}){0,3})?${SPACE}(?<![\w-](?<!\\[nt]))(?:${QUOTE})?value(?:${QUOTE})?[:=] ?`,
  'y',
);
const OPERATOR = new RegExp(
  [
    VALUE_FIELD.source,
    // password: str = "…"
    String.raw`(?:: ?&?| )(?:str|[Ss]tring) ?= ?`,
    String.raw`(?:${QUOTE}\]?)?[ \t\xa0]{0,40}(?::=|=>|\?=|=(?!=)|:(?!:))[ \t\xa0]{0,40}`,
    // <password>…</password>
    String.raw`>(?=[^\0<\n]{1,256}</)`,
    // --password …, and Java's or PowerShell's -password …
    String.raw`(?<=--[\w-]{1,40}| -\w{0,12}(?:[Pp]assword|storepass|keypass)) (?!-)`,
    // #define WIFI_PASSWORD "…"
    String.raw`[ \t]{1,40}(?=${QUOTE})(?<=(?:#define|ENV|setx) [A-Z\d_]{1,60}[ \t]{1,40})`,
    // define('DB_PASSWORD', '…')
    String.raw`(?<=\(["'][A-Z_]{1,60})["'], ?(?=["'])`,
  ].join('|'),
  'y',
);

const OPENING_QUOTE = new RegExp(`b?("{3}(?=\\w)|'{3}(?=\\w)|${QUOTE})`, 'y');
const MAX_VALUE_LENGTH = 4096;
/** How much of a harmless bare value is searched for further names. */
const MAX_REREAD_LENGTH = 256;
/** In a shell's variable or flag, any punctuation may be part of a password. */
const SHELL_VALUE = /(?:(?![&;,][\w .-]{1,40}=|&&)[^\0\s"'`\\<]){1,4096}/y;
const BARE_VALUE = /(?:(?![&;,][\w .-]{1,40}[=:]|&amp;|&&|\)[\]:])[^\0\s"'`\\<]){1,4096}/y;
/** A quote or `<` in the middle of a bare value, which need not end it. A tag always does. */
const INNER_MARK = /(?:["'`]|<(?![a-z\d]{1,10}[ />]))(?=[A-Za-z\d])/y;
const LINE_END = /[ \t]{0,8}(?:$|[\0\r\n#]|\\[nr])/y;
const MORE_CODE = /[,;)]| [|&?+]/y;

const IDENTIFIER = /^[!&*@:]?[A-Za-z_$][\w$]*!?$/;
/** A member, a call, an index or a list, up to where that is clear. */
const COMPOUND = /^[!&*@:]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:!?$|[([,;?}])/;

interface Assignment {
  operator: string;
  value: string;
  start: number;
  syntax: 'quoted' | 'shell' | 'bare';
}

function quotedAt(text: string, start: number, quote: string): string | undefined {
  const rest = text.slice(start, start + MAX_VALUE_LENGTH);
  let end = rest.indexOf(quote);
  while (end > 0 && rest[end - 1] === '\\') end = rest.indexOf(quote, end + 1);
  return end === -1 || /[\0\r\n]/.test(rest.slice(0, end)) ? undefined : rest.slice(0, end);
}

function wordAt(text: string, start: number, isShell: boolean): string {
  const pattern = isShell ? SHELL_VALUE : BARE_VALUE;
  let word = matchAt(pattern, text, start)?.[0] ?? '';
  while (word && word.length < MAX_VALUE_LENGTH && matchAt(INNER_MARK, text, start + word.length)) {
    const rest = matchAt(pattern, text, start + word.length + 1)?.[0] ?? '';
    if (!(isShell && /^\w+$/.test(word)) && !isGenerated(rest)) break;
    word = text.slice(start, start + word.length + 1 + rest.length);
  }
  return word;
}

function readAssignment(text: string, name: string, operator: string, index: number): Assignment {
  const [opening = '', quote] = matchAt(OPENING_QUOTE, text, index) ?? [];
  const start = index + opening.length;
  const quoted = quote && quotedAt(text, start, quote);
  if (quoted !== undefined) return { operator, start, value: quoted, syntax: 'quoted' };

  const isShell = operator === '=' && /[A-Z]$|--/.test(name);
  const word = wordAt(text, start, isShell);
  let end = word.length;
  while (end > 0 && ',;.)]}'.includes(word.charAt(end - 1))) end -= 1;
  return { operator, start, value: word.slice(0, end), syntax: isShell ? 'shell' : 'bare' };
}

function isRandom(word: string): boolean {
  return word.length >= 12 && looksRandom(word);
}

/** Without quotes, `password = hunter` may be code. The text around the value decides. */
function isCode(text: string, { operator, value, start, syntax }: Assignment): boolean {
  if (syntax === 'quoted') return false;
  if (/^[([{|>=]/.test(value))
    return syntax !== 'shell' || !(isGenerated(value) || isRandom(value));
  if (!IDENTIFIER.test(value)) {
    const path = COMPOUND.exec(value)?.[0];
    if (path === undefined || path.split('.').some(isRandom)) return false;
    return syntax === 'bare' || /^[A-Za-z_.]+[([]?$/.test(path);
  }
  if (syntax === 'shell' || isRandom(value)) return false;

  const end = start + value.length;
  if (hasLettersAndDigits(value)) {
    const isName = NAME_HINT.test(value) || /^[A-Z][A-Za-z]+\d{1,3}[A-Z][a-z]{3,}$/.test(value);
    return isName && operator.includes(' ') && matchAt(MORE_CODE, text, end) !== null;
  }
  const isSetting = /^(?:: |=|>)$/.test(operator) && matchAt(LINE_END, text, end) !== null;
  return !isSetting || !/^[a-z]+$/.test(value) || NAME_HINT.test(value);
}

export function isAssigned(text: string, nameEnd: number): boolean {
  return matchAt(OPERATOR, text, nameEnd) !== null;
}

/** The secrets assigned at `index`, and the offset from which to look for the next name. */
export function assigned(text: string, name: string, index: number, secret: SecretName) {
  const values: Span[] = [];
  let [at, examined] = [index, index];
  // A diff gives one name an old value and a new one.
  for (let next = OPERATOR; values.length < 2; next = VALUE_FIELD) {
    const operator = matchAt(next, text, at)?.[0];
    if (operator === undefined) break;
    const assignment = readAssignment(text, name, operator, at + operator.length);
    const { start, value, syntax } = assignment;
    at = start + value.length;
    if (!secret.accepts(value) || isCode(text, assignment)) {
      if (syntax !== 'quoted') examined = at - MAX_REREAD_LENGTH;
      break;
    }
    values.push({ start, end: at });
    if (!operator.includes('value')) break;
  }
  return { values, examined };
}
