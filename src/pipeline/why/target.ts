// What `why` is asked about, read from the working copy where that is needed.
import { realpathSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { StemmaError } from '../../util/errors.ts';
import { readText, withHome, isFile } from '../../util/files.ts';
import { plural } from '../../util/format.ts';
import { Repository } from '../git/repository.ts';

export interface Lines {
  /** From the repository's top, with forward slashes. */
  path: string;
  /** The whole file. */
  text: string[];
  /** The indexes of the lines that are asked about. */
  asked: number[];
}

export type Target =
  | { kind: 'pull-request'; number: number; url: string | undefined }
  | { kind: 'commit'; hash: string }
  | { kind: 'file'; path: string }
  | ({ kind: 'lines' } & Lines);

/** A file's path from its repository's top, which every checkout shares. Outside git, from `folder`. */
function pathInRepository(file: string, folder: string): string {
  const [near, name] = isFile(file)
    ? [dirname(realpathSync(file)), basename(file)]
    : [folder, relative(folder, file)];
  const prefix = new Repository(near).ask('rev-parse', '--show-prefix');
  const path = prefix === undefined ? relative(folder, file) : prefix + name;
  return path.replaceAll('\\', '/').replace(/^(?:\.\.\/)+/, '');
}

export function targetOf(typed: string, folder: string): Target {
  const pull = /^#(\d+)$|^(https?:\/\/\S+\/(?:pulls?|merge_requests|pull-requests)\/(\d+))/.exec(
    typed,
  );
  if (pull) return { kind: 'pull-request', number: Number(pull[1] ?? pull[3]), url: pull[2] };
  const hash = /^(?:https?:\/\/\S+\/commits?\/)?([\da-f]{7,64})$/i.exec(typed)?.[1];
  if (hash && !isFile(resolve(folder, typed))) return { kind: 'commit', hash: hash.toLowerCase() };

  const [, name = typed, first, last = first] = /^(.+?):(\d+)(?:-(\d+)|:\d+)?$/.exec(typed) ?? [];
  const file = resolve(folder, withHome(name));
  if (first === undefined) {
    const named =
      isFile(file) || typed.startsWith('-') ? undefined : new Repository(folder).commitOf(typed);
    return named
      ? { kind: 'commit', hash: named }
      : { kind: 'file', path: pathInRepository(file, folder) };
  }
  if (!isFile(file))
    throw new StemmaError(`There is no file ${file}.`, {
      hint: 'Lines are read from the working copy. Give the path from the current folder.',
    });
  const text = readText(file)
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
  const [from, to] = [Number(first), Number(last)];
  if (from < 1 || to < from || from > text.length)
    throw new StemmaError(
      `${name} has ${plural(text.length, 'line')}, and none is ${typed.slice(name.length + 1)}.`,
      { hint: 'Write FILE:LINE or FILE:FIRST-LAST, counting from 1.' },
    );
  const asked = Array.from(
    { length: Math.min(to, text.length) - from + 1 },
    (_, at) => from - 1 + at,
  );
  return { kind: 'lines', path: pathInRepository(file, folder), text, asked };
}

/** The lines that a commit of the working copy added, for one that a rebase or a squash has made. */
export function linesAddedBy(hash: string, folder: string): Lines[] {
  const flags = [
    '--format=',
    '--unified=0',
    '--no-color',
    '--no-ext-diff',
    '--no-textconv',
    '--no-relative',
    '--no-prefix',
    '--first-parent',
  ];
  const patch =
    new Repository(folder).ask(
      '-c',
      'core.quotePath=false',
      'show',
      ...flags,
      `${hash}^{commit}`,
    ) ?? '';
  return patch.split(/^diff --git .*\n(?:(?!\+\+\+ |diff ).*\n)*/m).flatMap((part) => {
    const [header = '', ...rest] = part.split('\n');
    const text = rest.flatMap((line) => (line.startsWith('+') ? line.slice(1) : []));
    return header.startsWith('+++ ')
      ? { path: header.slice(4).trimEnd(), text, asked: [...text.keys()] }
      : [];
  });
}
