// What the text around a value says that it is.
import type { Span } from '../../util/edits.ts';
import { matchAt } from '../spans.ts';

// Every word starts with a literal, and looks behind only then. That makes the search much quicker.
const alone = (...words: string[]) =>
  words.map((word) => `${word}(?![a-z])(?<![a-z]${word})`).join('|');

const PASSWORD_WORDS = [
  'pass(?:w|phrase|code)[a-z]*|pass(?![a-z])(?<!(?:by|com|sur|first.|second.|two.|all.|tests?.)pass)',
  alone(
    'pwd',
    'psk',
    'pin',
    'creds',
    'cred',
    'mdp',
    'clave',
    'senha',
    'heslo',
    'has[łl]o',
    'parola',
  ),
  'pw(?![a-z])|mnemonic|kennwort|mot de passe|contraseña|wachtwoord|lösenord|adgangskode|salasana|jelszó',
  'şifre[a-z]*|kata sandi|mật khẩu|парол[а-я]*|κωδικός|كلمة (?:المرور|السر)|סיסמ[הא]|पासवर्ड',
  'รหัสผ่าน|密码|密碼|口令|パスワード|暗証番号|비밀번호|비번|암호',
].join('|');
const LOGIN_WORDS = [
  '(?:log(?:ged|ging)?|sign(?:ed)?)[ -]?(?:in|on)(?![a-z])|credential|auth(?!or(?!i[sz]))',
  `user(?:name)?(?=["']?[:=]| [a-z.]{2,20} )|identified|unlock(?!.code)|(?:de|en|b)crypt|cipher|jwt|wi-?fi|ssid|zugang|账号|логин`,
  alone('admin', 'root', 'community'),
  '-(?<= -)[upw](?= )',
].join('|');
const KEY_WORDS = [
  'secret(?: word)?|token(?!i[sz]|s(?<=[_a-z]tokens))|key(?!word|board|frame)|bearer|cookie|licen[cs]e|hmac|webhook|sess(?:ion)?_?id(?= ?=)|recovery',
  alone('salt', 'pepper', 'dsn', 'totp', 'otp', '2fa', 'mfa', 'pat'),
  '(?:backup|access|security|verification|door|invite|unlock|with)[ _-]?code|schlüssel|clé|jeton|chave|chiave|sleutel|klucz|anahtar|ключ|токен',
  '密钥|秘钥|金鑰|令牌|キー|トークン|토큰|키',
].join('|');

const CUES = new RegExp(`(${PASSWORD_WORDS})|(${LOGIN_WORDS})|${KEY_WORDS}`, 'gi');

/** A word that speaks of credentials. */
export interface Cue extends Span {
  topic: 'password' | 'login' | 'key';
}

export function cuesIn(text: string): Cue[] {
  return Array.from(text.matchAll(CUES), ({ 0: word, 1: password, 2: login, index }) => ({
    topic: password ? 'password' : login ? 'login' : 'key',
    start: index,
    end: index + word.length,
  }));
}

/** 0: none. 1: in the lines above. 2: in the same sentence. 3: it introduces the value. */
export type Nearness = 0 | 1 | 2 | 3;

const REACH = { above: 320, before: 80, after: 50, lines: 6 };
/** The rest of a name, punctuation, and at most a word or two such as "is". */
const INTRODUCTION = /^[\w-]{0,24}[^\p{L}\d\n/]{0,12}(?:\p{L}{1,4}[^\p{L}\d\n]{1,4}){0,2}$/u;

function nearnessOf(text: string, cue: Span, value: Span): Nearness {
  if (cue.start >= value.end) {
    const gap = text.slice(value.end, cue.start);
    return gap.length <= REACH.after && !/\n|\\n/.test(gap) ? 2 : 0;
  }
  if (cue.end > value.start) return 0;
  const gap = text.slice(cue.end, value.start);
  const breaks = gap.match(/\n|\\n/g)?.length ?? 0;
  if (breaks === 0 && INTRODUCTION.test(gap) && !/[,;.] |",/.test(gap)) return 3;
  // A line that ends in a colon or a bracket goes on in the next.
  const isOneSentence = breaks === 0 || /^[^\n]*[:：=({[>|\\-]\s*\n[^\p{L}]*$/u.test(gap);
  if (isOneSentence && gap.length <= REACH.before) return 2;
  return breaks <= REACH.lines ? 1 : 0;
}

/** How near the value stands to a cue of each topic. */
export function cuesNear(text: string, cues: Cue[], value: Span): Record<Cue['topic'], Nearness> {
  const near: Record<Cue['topic'], Nearness> = { password: 0, login: 0, key: 0 };
  let [low, high] = [0, cues.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((cues[middle]?.end ?? 0) < value.start - REACH.above) low = middle + 1;
    else high = middle;
  }
  for (let cue = cues[low]; cue && cue.start <= value.end + REACH.after; cue = cues[++low]) {
    const nearness = nearnessOf(text, cue, value);
    if (nearness > near[cue.topic]) near[cue.topic] = nearness;
  }
  return near;
}

const NAMES = String.raw`(?:(?<![A-Za-z])(?:id|ID|Id)|[a-z]I[Dd]|[Uu]uid|UUID|[Gg]uid|[Ss]ha-?\d*|SHA-?\d*|md5|MD5|[Hh]ash|HASH|[Cc]hecksum|[Dd]igest|[Cc]ommit|[Ii]ntegrity|[Ee][Tt]ag|[Ff]ingerprint|[Rr]evision|[Vv]ersion|[Cc]ontainer|[Cc]ursor|[Nn]once|[Pp]ub(?:lic)?[ _]?[Kk]ey|[Tt]raceparent|h1|ssh-rsa|ssh-ed25519)`;
/** A label such as `commit`, `"requestId":` or `sha256=`. */
const LABEL = new RegExp(String.raw`(?<=${NAMES}s?[ \t"'\x60\\*:=,>([-]{1,8})`, 'y');
/** Everyday words, which explain only a value that could be nothing but hex. */
const HEX_LABEL =
  /(?<=\b(?:rev|ref|oid|tag|tree|blob|index|run|job|task|agent|build|image|trace|request|session)s?[ \t"'`*:=([-]{1,8})[\da-f-]{12}/y;
/** APIs start an object's id with its type. */
const ID_PREFIX =
  /^(?:(?:srv)?toolu|msg|req|call|chatcmpl|resp|run|thread|asst|file|cus|sub|price|prod|evt|pi|ch|acct|user|org|wf|dpl|prj|agent|sha\d+|pk|session|PR|IC|I|R|U|MD[A-Z]\w)[_-]/;
const EXTENSION = /\.[a-z][a-z\d]{0,5}(?![\w@-])/y;
/** What `sha256sum` and `git ls-remote` print after a hash. */
const FILE_AFTER = /(?: [ *]|\t)(?:[\w~.-]{0,80}[./][\w-]|-(?:\n|$))/y;
const IN_PATH = /(?<=[\w~.}-](?:\/|\\{1,2}(?![nt]))[\w.-]{0,80})/y;
/** A repository, a package or a picture has a public address. */
const IN_PUBLIC_URL =
  /(?<=:\/\/[\w.-]{0,60}(?:github|gitlab|cdn|static|assets|npmjs|pythonhosted)[^\s"'<>]{1,300})/y;
const IN_URL = /(?<=:\/\/[^\s"'<>]{1,300})/y;
/** After a name or a flag, or as an argument, where a key may have the form of a uuid or a commit. */
const AS_VALUE =
  /(?<=(?:[A-Za-z]["']?(?: ?= ?|: )| --?[A-Za-z][\w-]{0,30} )["']?|(?:\(|["'], )["'])/y;
/** A line about commits, or about the records that a uuid usually names. */
const ABOUT_IDS =
  /(?<=(?:\bgit\b(?!\.)|[Ss]ession|[Cc]ommit|HEAD|[Cc]heckpoint|[Pp]arent|resume|[Bb]ase|[Hh]ead)[^\n]{0,120})/y;

export function isGivenAsValue(text: string, { start }: Span): boolean {
  return matchAt(AS_VALUE, text, start) !== null;
}

export function speaksOfIds(text: string, { start }: Span): boolean {
  return matchAt(ABOUT_IDS, text, start) !== null;
}

/** Whether a label calls the value an id or a checksum. */
export function isLabelled(text: string, { start }: Span): boolean {
  return matchAt(LABEL, text, start) !== null;
}

/** Whether the value is spelt or placed like an id, a checksum or the name of a file. */
export function isPlacedAsId(text: string, { start, end }: Span): boolean {
  const value = text.slice(start, end);
  if (matchAt(HEX_LABEL, text, start)) return true;
  if (ID_PREFIX.test(value) || matchAt(EXTENSION, text, end)) return true;
  if (/^[\da-f]+$/.test(value) && matchAt(FILE_AFTER, text, end)) return true;
  if (matchAt(IN_URL, text, start)) return matchAt(IN_PUBLIC_URL, text, start) !== null;
  return matchAt(IN_PATH, text, start) !== null && text[end] !== '@';
}
