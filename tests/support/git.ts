import { execFileSync } from 'node:child_process';
import { scratch } from './stemma.ts';

export const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.org', ...args], {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
    env: { PATH: process.env.PATH, HOME: scratch() },
  });

export function commit(root) {
  git(root, 'add', '--all');
  git(root, 'commit', '--allow-empty', '--message', 'Add sessions');
}

export function clone(origin) {
  const root = scratch();
  git(root, 'clone', origin, '.');
  return root;
}

export const pull = (root, from) => git(root, 'pull', '--no-rebase', '--no-edit', from, 'main');
