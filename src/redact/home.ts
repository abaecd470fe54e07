import type { Span } from '../util/edits.ts';
import { UUID_PATTERN } from '../util/ids.ts';
import { followsEscape, matchAt, replaceSpans } from './spans.ts';

const SLASH = String.raw`(?:\\{0,4}/|%2[Ff])`;
const EITHER_SLASH = String.raw`(?:${SLASH}|\\{1,8}|%5[Cc])`;
const NAME = String.raw`[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_.@-]{0,62}[\p{L}\p{M}\p{N}_])?`;
/** These scripts put no space between a word and a path. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Hang}\p{scx=Thai}\p{scx=Laoo}\p{scx=Khmr}\p{scx=Mymr}]`;
const NOBODY = String.raw`(?:Shared|Public|Default|linuxbrew)\b`;
const USER = `(?!${NOBODY})${NAME}`;
const POSIX_USER = String.raw`(?!${NOBODY})(?:\w[\w.@-]{0,63}(?=${UNSPACED})|${NAME})`;
/** A space is part of a Windows name if the path goes on, a quote closes, or capitals do. */
const MORE_NAMES = [
  String.raw`~\d`,
  String.raw`(?:(?:\\? |%20|')${NAME}){1,3}(?=\\(?![nrt"]\b)|/)`,
  String.raw`(?<=\p{Lu}[\p{L}\p{M}.-]{0,62})(?:(?: (?:d[aeiu]|del|der|dos|la|v[ao]n)){0,2}[ ']\p{Lu}[\p{L}\p{M}'-]{0,30}[\p{L}\p{M}](?![\p{L}:])){1,3}`,
  String.raw` ${NAME}(?=\\*["'\x60>])`,
].join('|');
const MOUNT = '(?:/System/Volumes/Data|/var|/usr|/export)';
/** A web route has a record's id where a home folder has a name: `GET /Users/42/orders`. */
const RECORD_ID = String.raw`(?:\d{1,3}|${UUID_PATTERN}|(?<=(?:GET|POST|PUT|PATCH|DELETE) /\w{4,5}/)\d+)(?![\w.@-]*\w)`;

/** Each form is matched outwards from `Users`, `home` or `root`, which are cheap to search for. */
const FORMS = [
  // C:\Users\Jane Doe, also as Git Bash, WSL and Cygwin spell it.
  form(
    `/?[A-Za-z](?::|%3[Aa])${EITHER_SLASH}|(?:/mnt|/cygdrive)?/[a-z]/(?=Users)`,
    `[Uu]sers${EITHER_SLASH}${USER}(?:${MORE_NAMES})?`,
  ),
  form(
    String.raw`\\{2,4}wsl[$.\w]{1,10}\\{1,2}[\w.-]{1,40}\\{1,2}`,
    String.raw`home\\{1,2}${USER}`,
  ),
  form(
    `${MOUNT}?${SLASH}`,
    String.raw`(?:Users|home)${SLASH}(?!${RECORD_ID})${POSIX_USER}(?:\\[_.-]${NAME}){0,3}`,
  ),
  form(`(?<!<)(?:/var)?${SLASH}`, String.raw`root(?![\w>-]|\.\w)`),
  // Claude Code names a project's folder after its path, with a hyphen for each slash.
  form('(?:[A-Za-z]-|-mnt-[a-z])?-', String.raw`Users-[\p{L}\p{N}_]{1,64}`),
  form(String.raw`(?<=^|[\0\s/\\"'\x60^=(])-`, String.raw`home-[\p{L}\p{N}_]{1,64}(?=-)`),
  form(String.raw`(?<=projects[/\\])-`, String.raw`(?:home-[\p{L}\p{N}_]{1,64}|root\b)`),
];

const FOLDER_NAMES = /[Uu]sers|home|root/g;

/** What a relative path or a URL's path has before one of its folders. */
const LONGER_PATH = new RegExp(String.raw`(?<=[\p{L}\p{N}_.~)\]}*+])(?<!${UNSPACED})`, 'uy');
/** A flag such as `-I`, a diff's sign, or the letter that starts a line of `lsof -F`. */
const SIGN = /(?<=\s-[A-Za-z]|(?:^|[\0\n])[+n])/y;
const HOST_NAME = /(?<=https?:\/)/y;

function form(before: string, from: string): RegExp {
  return new RegExp(`(?<=(${before}))${from}`, 'uy');
}

function startsPath(text: string, index: number): boolean {
  if (matchAt(HOST_NAME, text, index)) return false;
  if (!matchAt(LONGER_PATH, text, index)) return true;
  return followsEscape(text, index) || matchAt(SIGN, text, index) !== null;
}

export function findHomeFolders(text: string): Span[] {
  const homes: Span[] = [];
  for (const { index: at } of text.matchAll(FOLDER_NAMES)) {
    for (const pattern of FORMS) {
      const match = matchAt(pattern, text, at);
      if (!match) continue;
      const start = at - (match[1]?.length ?? 0);
      if (start < (homes.at(-1)?.end ?? 0) || !startsPath(text, start)) continue;
      homes.push({ start, end: at + match[0].length });
      break;
    }
  }
  return homes;
}

/** Any user's home folder, on macOS, Linux or Windows, becomes `~`. */
export function hideHomeFolders(text: string): string {
  return replaceSpans(text, findHomeFolders(text), () => '~');
}
