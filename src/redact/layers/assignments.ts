// Finds `name = value` in the syntaxes of code, configuration, command lines and URLs.
import { matchAt, type Finding } from '../spans.ts';
import { hasLettersAndDigits, looksRandom } from '../values.ts';
import { kindByName, NAME_HINT } from './names.ts';

const HINTS = new RegExp(NAME_HINT.source, 'gi');
const NAME_START = /(?<=([\w-]{0,48}))/y;
const NAME_END = /[\w-]{0,40}/y;

const QUOTE = String.raw`\\{0,7}["'\x60]`;
const OPERATOR = new RegExp(
  [
    // name: "API_KEY", value: "…"
    String.raw`(?:${QUOTE})?,?\s{1,24}(?:${QUOTE})?value(?:${QUOTE})?[:=] ?`,
    // password: str = "…"
    String.raw`: ?&?(?:str|[Ss]tring) ?= ?`,
    String.raw`(?:${QUOTE}\]?)?[ \t]{0,40}(?::=|=>|\?=|=(?!=)|:(?!:))[ \t]{0,40}`,
    // <password>…</password>
    String.raw`>(?=[^\0<\n]{1,256}</)`,
    // --password …
    String.raw`(?<=--[\w-]{1,40}) (?!-)`,
    // define('DB_PASSWORD', '…')
    String.raw`(?<=\(["'][A-Z_]{1,60})["'], ?(?=["'])`,
  ].join('|'),
  'y',
);

const OPENING_QUOTE = new RegExp(`b?(${QUOTE})`, 'y');
const MAX_VALUE_LENGTH = 4096;
const BARE_VALUE = /[^\0\s"'`\\<]{1,4096}/y;
const NEXT_PARAMETER = /[&;,][\w .-]{1,40}[=:]|&amp;|&&/;
const LINE_END = /[ \t]{0,8}(?:$|[\0\r\n#]|\\[nr])/y;

/** A variable, a member, a call or a type, perhaps negated or dereferenced. */
const EXPRESSION = /^[!&*@:]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:!?$|[([])/;

interface Value {
  start: number;
  text: string;
  isQuoted: boolean;
}

function quotedValue(text: string, start: number, quote: string): Value | undefined {
  const line = /^[^\0\r\n]*/.exec(text.slice(start, start + MAX_VALUE_LENGTH))?.[0] ?? '';
  let end = line.indexOf(quote);
  while (end > 0 && line[end - 1] === '\\') end = line.indexOf(quote, end + 1);
  return end === -1 ? undefined : { start, text: line.slice(0, end), isQuoted: true };
}

function valueAt(text: string, index: number): Value {
  const [opening = '', quote] = matchAt(OPENING_QUOTE, text, index) ?? [];
  const start = index + opening.length;
  const quoted = quote && quotedValue(text, start, quote);
  if (quoted) return quoted;

  const [word = ''] = (matchAt(BARE_VALUE, text, start)?.[0] ?? '').split(NEXT_PARAMETER, 1);
  let end = word.length;
  while (end > 0 && ',;.)]}'.includes(word.charAt(end - 1))) end -= 1;
  return { start, text: word.slice(0, end), isQuoted: false };
}

/** Without quotes, `password = hunter` may as well be code. Its surroundings tell. */
function isCode(text: string, name: string, operator: string, value: Value): boolean {
  if (value.isQuoted) return false;
  if (/^[([{|>=$]/.test(value.text) && !/^\$\w*\d/.test(value.text)) return true;
  if (!EXPRESSION.test(value.text)) return false;
  if (value.text.length >= 16 && looksRandom(value.text) && !/[([]/.test(value.text)) return false;
  if (/[.([]|::|->/.test(value.text)) return !/\d[A-Za-z]/.test(value.text);
  if (hasLettersAndDigits(value.text)) return false;
  if (/_|[a-z][A-Z]/.test(value.text) && operator !== '=') return true;

  const isShell = operator === '=' && (name === name.toUpperCase() || name.startsWith('--'));
  const endsLine = matchAt(LINE_END, text, value.start + value.text.length) !== null;
  const isSetting = endsLine && /^(?:: |=|>)$/.test(operator) && /^[a-z]+$/.test(value.text);
  return !isShell && !(isSetting && !NAME_HINT.test(value.text));
}

export function findAssignments(text: string): Finding[] {
  const findings: Finding[] = [];
  let examined = 0;
  for (const { index } of text.matchAll(HINTS)) {
    if (index < examined) continue;
    const nameEnd = index + (matchAt(NAME_END, text, index)?.[0].length ?? 0);
    examined = nameEnd;
    const operator = matchAt(OPERATOR, text, nameEnd)?.[0];
    if (operator === undefined) continue;

    const nameStart = index - (matchAt(NAME_START, text, index)?.[1]?.length ?? 0);
    // The letter of a spelled-out line break is no part of the name.
    const isEscaped = /^\\[nrt]/.test(text.slice(Math.max(nameStart - 1, 0), index));
    const name = text.slice(nameStart + (isEscaped ? 1 : 0), nameEnd);
    const value = valueAt(text, nameEnd + operator.length);
    const kind = kindByName(name, value.text);
    if (kind === undefined || isCode(text, name, operator, value)) continue;
    examined = value.start + value.text.length;
    findings.push({ kind, start: value.start, end: examined });
  }
  return findings;
}
