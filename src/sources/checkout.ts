// Finds a directory's git checkout by reading git's files. Git itself is never run: a repository's
// config can name programs, and a process for each session would be slow.
import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { remoteName } from '../model/checkout.ts';
import type { StoredRecord } from '../model/records.ts';

const MOST_BYTES = 1_000_000;

/** Empty for anything but a small, regular file. Reading a pipe would never end. */
function textAt(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= MOST_BYTES ? readFileSync(path, 'utf8').trim() : '';
}

/** That of `origin`, or else of the only remote. */
function remoteIn(config: string): string | undefined {
  const addresses = new Map<string, string>();
  for (const section of config.split(/^[ \t]*\[/m)) {
    const name = /^remote "(.+)"\]/i.exec(section)?.[1];
    const address = /^[ \t]*url[ \t]*=[ \t]*"?([^\s"]+)/im.exec(section)?.[1];
    if (name && address && !addresses.has(name)) addresses.set(name, address);
  }
  const [only = ''] = addresses.size === 1 ? addresses.values() : [];
  return remoteName(addresses.get('origin') ?? only) ?? undefined;
}

function checkoutAt(root: string): StoredRecord['checkout'] {
  // In a worktree or a submodule, `.git` is a file that names the real folder.
  const pointer = /^gitdir: (.+)/.exec(textAt(join(root, '.git')))?.[1];
  const own = resolve(root, pointer ?? '.git');
  if (textAt(join(own, 'HEAD')) === '') return undefined;
  const common = resolve(own, textAt(join(own, 'commondir')));
  const main = basename(common) === '.git' ? dirname(common) : common;
  const remote = remoteIn(textAt(join(common, 'config')));
  return { root, remote, main: common === own ? undefined : main };
}

/** Undefined outside a repository, and for a directory that is gone or cannot be read. */
export function readCheckout(directory: string): StoredRecord['checkout'] {
  try {
    if (!isAbsolute(directory) || !statSync(directory).isDirectory()) return undefined;
    // A home folder that is kept in git does not make one project of all that lies in it.
    for (let at = resolve(directory); at !== dirname(at) && at !== homedir(); at = dirname(at)) {
      const checkout = checkoutAt(at);
      if (checkout) return checkout;
    }
  } catch {
    // The session is stored all the same, and filed under its directory.
  }
  return undefined;
}
