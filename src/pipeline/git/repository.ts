// Runs git in the archive folder, which may lie below the repository's top.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { StemmaError } from '../../util/errors.ts';

/** From the archive folder, as git writes paths. */
export const STORE_PATH = 'content/transcripts';

interface Options {
  input?: string;
  env?: Record<string, string>;
}

export interface Upstream {
  remote: string;
  /** The branch's full name there. */
  branch: string;
  /** The name of what was last fetched from it. */
  ref: string;
}

export class Repository {
  private knownUpstream: Upstream | undefined;

  constructor(readonly root: string) {}

  /** Undefined outside a repository, and where git is not installed. */
  static around(root: string): Repository | undefined {
    const repository = new Repository(root);
    return repository.ask('rev-parse', '--is-inside-work-tree') === 'true' ? repository : undefined;
  }

  attempt(args: string[], { input = '', env }: Options = {}) {
    const { status, stdout, stderr, error } = spawnSync('git', args, {
      cwd: this.root,
      input,
      maxBuffer: Infinity,
      env: { ...process.env, GIT_OPTIONAL_LOCKS: '0', ...env },
    });
    const said = error ? error.message : String(stderr).trim();
    return { status, output: error ? Buffer.alloc(0) : stdout, said };
  }

  /** What git prints, or undefined if it fails. */
  ask(...args: string[]): string | undefined {
    const { status, output } = this.attempt(args);
    return status === 0 ? String(output).trim() : undefined;
  }

  bytes(args: string[], options?: Options): Buffer {
    const { status, output, said } = this.attempt(args, options);
    if (status === 0) return output;
    throw new StemmaError(`git ${args[0] ?? ''} failed:\n${said || String(output).trim()}`, {
      hint: 'Mend what git names, and run the command again. Nothing stored is lost.',
    });
  }

  run(args: string[], options?: Options): string {
    return String(this.bytes(args, options)).trim();
  }

  /** For commands that were given -z. */
  list(...args: string[]): string[] {
    return String(this.bytes(args)).split('\0').filter(Boolean);
  }

  commitOf(name: string): string | undefined {
    return this.ask('rev-parse', '--quiet', '--verify', `${name}^{commit}`);
  }

  /** The store's paths that differ between two commits, or between one and the working tree. */
  changedInStore(...commits: string[]): string[] {
    const flags = ['--name-only', '--no-renames', '--relative', '-z'];
    return this.list('diff', ...flags, ...commits, '--', STORE_PATH);
  }

  /** The store's paths that the working tree has changed or added since a commit, even if ignored. */
  changedSince(commit: string): string[] {
    const untracked = this.list('ls-files', '--others', '-z', '--', STORE_PATH);
    return [...this.changedInStore(commit), ...untracked];
  }

  /** A file as a commit has it. */
  fileAt(commit: string, path: string): Buffer | undefined {
    const { status, output } = this.attempt(['cat-file', 'blob', `${commit}:./${path}`]);
    return status === 0 ? output : undefined;
  }

  /** Whether git would take a new file in this folder. */
  tracks(folder: string): boolean {
    return this.attempt(['check-ignore', '--quiet', '--no-index', `${folder}/a`]).status === 1;
  }

  /** Ignores a file of the archive folder in this clone alone, and says whether it is tracked. */
  keepOut(name: string): { isTracked: boolean } {
    if (this.attempt(['check-ignore', '--quiet', '--no-index', name]).status === 1) {
      const exclude = resolve(this.root, this.run(['rev-parse', '--git-path', 'info/exclude']));
      mkdirSync(dirname(exclude), { recursive: true });
      appendFileSync(exclude, `\n${name}\n`);
    }
    return { isTracked: this.run(['ls-files', '--', name]) !== '' };
  }

  get branch(): string | undefined {
    return this.ask('symbolic-ref', '--quiet', '--short', 'HEAD');
  }

  /** Where the branch is pushed. Before its first push, that is its namesake on the one remote. */
  get upstream(): Upstream | undefined {
    return (this.knownUpstream ??= this.findUpstream());
  }

  private findUpstream(): Upstream | undefined {
    const { branch: name } = this;
    if (name === undefined) return undefined;
    const remotes = this.run(['remote']).split('\n').filter(Boolean);
    const remote =
      this.ask('config', `branch.${name}.remote`) ??
      (remotes.length === 1 ? remotes[0] : remotes.find((one) => one === 'origin'));
    if (remote === undefined || !remotes.includes(remote)) return undefined;
    const branch = this.ask('config', `branch.${name}.merge`) ?? `refs/heads/${name}`;
    return { remote, branch, ref: branch.replace('refs/heads', () => remote) };
  }

  /** The upstream branch's last commit, as it was last fetched. */
  get pushed(): string | undefined {
    const { upstream } = this;
    return upstream && this.commitOf(`refs/remotes/${upstream.ref}`);
  }

  /** For `rev-list` and `log`: the commits that no branch of the remote has. */
  get unpushedRange(): string[] {
    return ['HEAD', '--not', `--remotes=${this.upstream?.remote ?? '*'}`];
  }

  /** The latest commit that the team has. A new branch has it from the one that it left. */
  get shared(): string | undefined {
    const { pushed } = this;
    if (pushed !== undefined) return pushed;
    const commits = this.ask('rev-list', '--boundary', ...this.unpushedRange);
    return commits === '' ? this.commitOf('HEAD') : /^-(\w+)/m.exec(commits ?? '')?.[1];
  }
}
