// The few files of a locked site that are not sealed: the form, its scripts and the salt.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { OPEN_FILES } from '../../model/lock.ts';
import { formPage } from '../../site/lock/pages.ts';
import { compiledFolder } from '../../util/package.ts';
import type { Lock } from './seal.ts';

export const OPEN_NAMES = ['index.html', '404.html', ...Object.values(OPEN_FILES)];

/** What hosts read, and people add to the folder for them. None says anything of a session. */
export const HOSTS_FILES = [
  'CNAME',
  '.nojekyll',
  '_headers',
  '_redirects',
  'robots.txt',
  '.DS_Store',
];

export function openFiles(
  { description }: Lock,
  base: string,
): [name: string, data: string | Buffer][] {
  const script = (name: 'worker' | 'form' | 'reader'): [string, Buffer] => [
    OPEN_FILES[name],
    readFileSync(join(compiledFolder, 'lock', `${name}.js`)),
  ];
  return [
    // A host answers every other address with 404.html, so any link leads to the form.
    ['index.html', formPage(base)],
    ['404.html', formPage(base)],
    [OPEN_FILES.description, JSON.stringify(description)],
    ['.nojekyll', ''],
    script('worker'),
    script('form'),
    script('reader'),
  ];
}
