// Secrets that a program takes through a flag whose name does not say so.
import type { Span } from '../../util/edits.ts';
import { restOf, wordsFrom, type Word } from '../shell-words.ts';
import { SEPARATOR, spansOf, startsWord, type Finding } from '../spans.ts';
import { hasLettersAndDigits } from '../values.ts';
import { isPassword } from './names.ts';
import { holdsSessionCookie } from './shapes.ts';

/** Finds the secret in a flag's value. */
type Reader = (value: Word) => Finding | undefined;

const whole = (kind: string, { text, start }: Word) => ({ kind, start, end: start + text.length });

const password: Reader = (value) =>
  isPassword(value.text) && !/^-|\n/.test(value.text) ? whole('password', value) : undefined;
const mixedPassword: Reader = (value) =>
  hasLettersAndDigits(value.text) ? password(value) : undefined;
const cookies: Reader = (value) =>
  /^[^\n]+=[^\n]+$/.test(value.text) && holdsSessionCookie(value.text)
    ? whole('cookie', value)
    : undefined;

/** The password in `user:password`. */
function after(separator: string): Reader {
  return (value) => {
    const at = value.text.indexOf(separator);
    return at === -1 ? undefined : password(restOf(value, at + 1));
  };
}

interface Program {
  /** No capturing groups. */
  name: RegExp;
  flags: Record<string, Reader>;
  /** Short flags that take no value, and so may come first in a group such as `-su`. */
  switches?: string;
  /** A short flag's value must be joined to it: `mysql -p shop` names a database. */
  isJoined?: boolean;
  /** The first word that is no flag starts another command. */
  isWrapper?: boolean;
}

const PROGRAMS: Program[] = [
  {
    name: /curl/,
    switches: 'fgGiIjJkLnNOqRsSvZ46#',
    flags: {
      '-u': after(':'),
      '-U': after(':'),
      '--user': after(':'),
      '--proxy-user': after(':'),
      '-b': cookies,
      '--cookie': cookies,
    },
  },
  {
    name: /mysql\w{0,5}|mariadb(?:-\w{1,5})?/,
    flags: { '-p': password },
    switches: 'ABfNstv',
    isJoined: true,
  },
  { name: /mongo(?:sh|dump|restore|import|export)?/, flags: { '-p': mixedPassword } },
  { name: /sshpass/, flags: { '-p': password }, switches: 'v', isWrapper: true },
  { name: /(?:redis|valkey)-cli/, flags: { '-a': mixedPassword }, switches: 'c' },
  { name: /sqlcmd|bcp|mosquitto_[ps]ub|ipmitool/, flags: { '-P': mixedPassword } },
  {
    name: /ldap(?:search|add|modify|delete|whoami)/,
    flags: { '-w': mixedPassword },
    switches: 'xLZ',
  },
  { name: /smbclient/, flags: { '-U': after('%'), '--user': after('%') } },
  { name: /(?:docker|podman|registry) login/, flags: { '-p': password } },
  // The subcommand of `az`, `oc`, `cf` and many more. For a few, `-p` is a profile or a port.
  { name: /login/, flags: { '-p': mixedPassword } },
];

const NAMES = new RegExp(PROGRAMS.map(({ name }) => name.source).join('|'), 'g');
const WHOLE_NAMES = PROGRAMS.map(({ name }) => new RegExp(`^(?:${name.source})$`));

/** The flag that a word ends in or starts with, and the offset of a value joined to it. */
function flagIn(word: string, switches = ''): { flag: string; offset: number } {
  if (word.startsWith('--')) {
    const [flag = ''] = word.split('=', 1);
    return { flag, offset: flag.length + 1 };
  }
  let at = 1;
  while (at < word.length - 1 && switches.includes(word.charAt(at))) at += 1;
  return { flag: `-${word.charAt(at)}`, offset: at + 1 };
}

function secretsIn(words: Word[], { flags, switches, isJoined, isWrapper }: Program): Finding[] {
  const findings: Finding[] = [];
  for (const [at, word] of words.entries()) {
    if (!word.text.startsWith('-')) {
      if (isWrapper) break;
      continue;
    }
    const { flag, offset } = flagIn(word.text, switches);
    const next = isJoined ? undefined : words[at + 1];
    const value = offset < word.text.length ? restOf(word, offset) : next;
    const finding = value && flags[flag]?.(value);
    if (finding) findings.push(finding);
  }
  return findings;
}

/** `echo … | docker login --password-stdin`, and others that read a secret from a pipe. */
const PIPED =
  /(?:echo(?: -n)?|printf(?: ["']?%s(?:\\n)?["']?)?) (["']?)([^\0\s"'|]{4,2000})(?=\1 ?\| ?(?:sudo -S\b|[^\0\n|;&]{0,200}--(?:password-stdin|with-token)))/g;

function pipedSecrets(line: string, offset: number): Finding[] {
  return [...line.matchAll(PIPED)].flatMap(
    ({ 0: match, 2: secret = '', index }) =>
      password({ text: secret, start: offset + index + match.length - secret.length }) ?? [],
  );
}

/** Few lines have a flag, and a flag is much quicker to search for than the programs' names. */
const FROM_FLAG = /-(?<=[ \t]-)[-\w][^\0\n]*/g;
const MAX_BEFORE_FLAG = 2000;

function linesWithFlags(text: string): Span[] {
  return spansOf(text, FROM_FLAG).map(({ start: flag, end }) => {
    let start = flag;
    const limit = Math.max(flag - MAX_BEFORE_FLAG, 0);
    while (start > limit && text[start - 1] !== '\n' && text[start - 1] !== SEPARATOR) start -= 1;
    return { start, end };
  });
}

/** How often a program is read again inside its own arguments. This bounds the time taken. */
const MAX_DEPTH = 2;

export function findCommandSecrets(text: string): Finding[] {
  const findings: Finding[] = [];
  const readings = new Map<Program, { end: number; depth: number }>();
  for (const { start, end } of linesWithFlags(text)) {
    const line = text.slice(start, end);
    if (line.includes('|')) for (const piped of pipedSecrets(line, start)) findings.push(piped);
    for (let match; (match = NAMES.exec(line));) {
      const [name] = match;
      const program = PROGRAMS[WHOLE_NAMES.findIndex((pattern) => pattern.test(name))];
      if (!program || !startsWord(line, match.index)) continue;
      const nameEnd = start + match.index + name.length;
      const outer = readings.get(program) ?? { end: 0, depth: 0 };
      const depth = nameEnd < outer.end ? outer.depth + 1 : 0;
      if (depth > MAX_DEPTH) continue;
      // A quoted argument may run on past the end of the line.
      const words = wordsFrom(text, nameEnd + (text.startsWith('.exe', nameEnd) ? 4 : 0));
      readings.set(program, { end: words.at(-1)?.start ?? 0, depth });
      findings.push(...secretsIn(words, program));
    }
  }
  return findings;
}
