// What the text around a value says that it is.
import { matchAt, type Span } from '../spans.ts';

const PASSWORD_WORDS = [
  String.raw`pass(?:w|phrase|code)[a-z]*|(?<!by|com|sur|first.|second.|all.|tests?.)pass(?![a-z])|(?<![a-z])(?:pwd?|psk|pin|creds)(?![a-z])`,
  'kennwort|mot de passe|mdp\\b|contraseña|\\bclave\\b|\\bsenha\\b|wachtwoord|lösenord|adgangskode|salasana',
  'has[łl]o\\b|\\bheslo\\b|jelszó|şifre\\p{L}*|\\bparola\\b|kata sandi|mật khẩu|парол\\p{L}*|κωδικός',
  'كلمة (?:المرور|السر)|סיסמ[הא]|पासवर्ड|รหัสผ่าน|密码|密碼|口令|パスワード|暗証番号|비밀번호|비번|암호',
].join('|');
const LOGIN_WORDS = String.raw`log(?:ged |ging )?[ -]?in(?![a-z])|sign(?:ed )?[ -]?in(?![a-z])|credential|auth(?!or(?!i[sz]))|user(?:name)?(?=["']?[:=])|(?<= )-[uU](?= )|identified|unlock|wi-?fi|(?<![a-z])(?:admin|root)(?![a-z])`;
const KEY_WORDS = [
  'secret|token(?!s|i[sz])|key(?!word|board|frame)|bearer|cookie|licen[cs]e|hmac|hook|(?<![a-z])(?:salt|seed|dsn|t?otp|2fa|mfa|sid|pat)(?![a-z])',
  'recovery|invite|schlüssel|clé|jeton|chave|chiave|sleutel|klucz|anahtar|ключ|токен|密钥|金鑰|令牌|キー|トークン|토큰|키',
].join('|');

const CUES = new RegExp(`(${PASSWORD_WORDS})|(${LOGIN_WORDS})|${KEY_WORDS}`, 'giu');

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

const REACH = { above: 200, before: 70, after: 45, lines: 4 };
/** The rest of a name, punctuation, and at most a word or two such as "is". */
const INTRODUCTION = /^[\w-]{0,24}[^\p{L}\d\n]{0,12}(?:\p{L}{1,4}[^\p{L}\d\n]{1,4}){0,2}$/u;

function nearnessOf(text: string, cue: Span, value: Span): Nearness {
  if (cue.start >= value.end) {
    const gap = text.slice(value.end, cue.start);
    return gap.length <= REACH.after && !/\n|\\n/.test(gap) ? 2 : 0;
  }
  if (cue.end > value.start) return 0;
  const gap = text.slice(cue.end, value.start);
  const breaks = gap.match(/\n|\\n/g)?.length ?? 0;
  if (breaks === 0 && INTRODUCTION.test(gap) && !/[,;.] /.test(gap)) return 3;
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

const NAMES = String.raw`(?:(?<![A-Za-z])(?:id|ID|Id|rev|ref|oid|tag|tree|blob|index|run|job|task|agent|build|image|trace|request)|[a-z]I[Dd]|[Uu]uid|UUID|[Gg]uid|[Ss]ha-?\d*|SHA-?\d*|md5|MD5|[Hh]ash|HASH|[Cc]hecksum|[Dd]igest|[Cc]ommit|[Ii]ntegrity|[Ee][Tt]ag|[Ff]ingerprint|[Rr]evision|[Vv]ersion|[Cc]ontainer|[Cc]ursor|[Nn]once|[Pp]ub(?:lic)?[ _]?[Kk]ey|base64|h1|ssh-rsa|ssh-ed25519)`;
/** A label such as `commit`, `"requestId":` or `sha256=`. */
const LABEL = new RegExp(String.raw`(?<=${NAMES}s?[ \t"'\x60\\*:=,([-]{1,8})`, 'y');
/** APIs start an object's id with its type. */
const ID_PREFIX =
  /^(?:(?:srv)?toolu|msg|req|call|chatcmpl|resp|run|thread|asst|file|cus|sub|price|prod|evt|pi|ch|acct|user|org|wf|dpl|prj|agent|sha\d+|pk|session|PR|IC|I|R|U|MD[A-Z]\w)[_-]/;
const EXTENSION = /\.[a-z][a-z\d]{0,5}(?![\w@-])/y;
/** What `sha256sum` and `git ls-remote` print after a hash. */
const FILE_AFTER = /(?: [ *]|\t)(?:[\w~.-]{0,80}[./][\w-]|-(?:\n|$))/y;
const IN_PATH = /(?<=[\w~.}-](?:\/|\\{1,2}(?![nt]))[\w.-]{0,80})/y;
const IN_URL = /(?<=:\/\/[^\s"'<>]{1,300})/y;

export function isInUrl(text: string, { start }: Span): boolean {
  return matchAt(IN_URL, text, start) !== null;
}

/** Whether the text presents the value as an id, a checksum or the name of a file. */
export function isExplained(text: string, span: Span): boolean {
  const value = text.slice(span.start, span.end);
  if (ID_PREFIX.test(value) || matchAt(LABEL, text, span.start)) return true;
  if (matchAt(EXTENSION, text, span.end)) return true;
  if (/^[\da-f]+$/.test(value) && matchAt(FILE_AFTER, text, span.end)) return true;
  return matchAt(IN_PATH, text, span.start) !== null && !isInUrl(text, span);
}
