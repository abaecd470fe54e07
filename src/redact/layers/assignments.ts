// Finds `name = value` in the syntaxes of code, configuration, command lines and URLs.
import { matchAt, type Finding } from '../spans.ts';
import { hasLettersAndDigits, looksRandom } from '../values.ts';
import { NAME_HINT, secretNamed } from './names.ts';

const HINTS = new RegExp(NAME_HINT.source, 'gi');
const NAME_START = /(?<=([\w-]{0,48}))/y;
const NAME_END = /[\w-]{0,40}/y;

const QUOTE = String.raw`\\{0,7}["'\x60]`;
const OPERATOR = new RegExp(
  [
    // name: "API_KEY", value: "…"
    String.raw`(?:${QUOTE})?,?(?:\s|\\{1,4}[nr]){0,24}(?<![\w-](?<!\\n))(?:${QUOTE})?value(?:${QUOTE})?[:=] ?`,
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
/** How much of a harmless bare value is searched for further names. */
const MAX_REREAD_LENGTH = 256;
/** In a shell's variable or flag, any punctuation may be part of a password. */
const SHELL_VALUE = /(?:(?![&;,][\w .-]{1,40}=|&&)[^\0\s"'`\\<]){1,4096}/y;
const BARE_VALUE = /(?:(?![&;,][\w .-]{1,40}[=:]|&amp;|&&|\)[\]:])[^\0\s"'`\\<]){1,4096}/y;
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

function readAssignment(text: string, name: string, operator: string, index: number): Assignment {
  const [opening = '', quote] = matchAt(OPENING_QUOTE, text, index) ?? [];
  const start = index + opening.length;
  const quoted = quote && quotedAt(text, start, quote);
  if (quoted !== undefined) return { operator, start, value: quoted, syntax: 'quoted' };

  const isShell = operator === '=' && /[A-Z]$|--/.test(name);
  const word = matchAt(isShell ? SHELL_VALUE : BARE_VALUE, text, start)?.[0] ?? '';
  let end = word.length;
  while (end > 0 && ',;.)]}'.includes(word.charAt(end - 1))) end -= 1;
  return { operator, start, value: word.slice(0, end), syntax: isShell ? 'shell' : 'bare' };
}

function isGenerated(word: string): boolean {
  return word.length >= 12 && looksRandom(word);
}

/** Without quotes, `password = hunter` may as well be code. Its surroundings tell. */
function isCode(text: string, { operator, value, start, syntax }: Assignment): boolean {
  if (syntax === 'quoted') return false;
  if (/^[([{|>=]/.test(value)) return true;
  if (!IDENTIFIER.test(value)) {
    const path = COMPOUND.exec(value)?.[0];
    if (path === undefined || path.split('.').some(isGenerated)) return false;
    return syntax === 'bare' || /^[A-Za-z_.]+[([]?$/.test(path);
  }
  if (syntax === 'shell' || isGenerated(value)) return false;

  const end = start + value.length;
  if (hasLettersAndDigits(value)) {
    const isName = NAME_HINT.test(value) || /^[A-Z][A-Za-z]+\d{1,3}[A-Z][a-z]{3,}$/.test(value);
    return isName && operator.includes(' ') && matchAt(MORE_CODE, text, end) !== null;
  }
  const isSetting = /^(?:: |=|>)$/.test(operator) && matchAt(LINE_END, text, end) !== null;
  return !isSetting || !/^[a-z]+$/.test(value) || NAME_HINT.test(value);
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
    if (name === 'PASS' && operator.startsWith(':')) continue; // A test runner's verdict.
    const secret = secretNamed(name);
    if (!secret) continue;

    const assignment = readAssignment(text, name, operator, nameEnd + operator.length);
    const { start, value } = assignment;
    const end = start + value.length;
    if (secret.accepts(value) && !isCode(text, assignment)) {
      findings.push({ kind: secret.kind, start, end });
      examined = end;
    } else if (assignment.syntax !== 'quoted') {
      examined = Math.max(examined, end - MAX_REREAD_LENGTH);
    }
  }
  return findings;
}
