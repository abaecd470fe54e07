// A pull that works beside stored sessions that are not committed. They may be unreviewed, so they
// are neither committed nor stashed, and a kill at any point loses none of them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mostRedacted, redactionsIn } from '../../redact/combine.ts';
import { refuseLinksIn } from '../../store/layout.ts';
import { withLock } from '../../store/lock.ts';
import { distinct, groupBy } from '../../util/collections.ts';
import { StemmaError } from '../../util/errors.ts';
import { readText, writeAtomically } from '../../util/files.ts';
import { asObject, asString, parseJson } from '../../util/json.ts';
import type { Workspace } from '../workspace.ts';
import { STORE_PATH, type Repository, type Upstream } from './repository.ts';
import { sessionOfPath } from './unpushed.ts';

const PULL_BY_HAND = 'Run `git pull --no-rebase`, settle what it reports, and sync again.';

/** Returns what git said, if the remote could not be reached. */
export function fetch(repository: Repository, { remote }: Upstream): string | undefined {
  const { status, said } = repository.attempt(['fetch', '--quiet', '--prune', remote]);
  return status === 0 ? undefined : said;
}

/** Made without touching the working tree, so a conflict leaves no merge half done. */
function mergeCommit(repository: Repository, ours: string, theirs: string, ref: string): string {
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', ours, theirs];
  const { status, output, said } = repository.attempt(args);
  const [tree = '', ...conflicts] = String(output).trim().split('\n');
  if (status === 0)
    return repository.run(['commit-tree', tree, '-p', ours, '-p', theirs, '-m', `Merge ${ref}`]);
  const cause =
    conflicts.length > 0
      ? `Both changed ${conflicts.join(', ')}.`
      : `It takes git 2.38 or later, and a shared history. Git said: ${said.split('\n')[0] ?? ''}`;
  throw new StemmaError(`Your commits and those of ${ref} were not merged. ${cause}`, {
    hint: PULL_BY_HAND,
  });
}

/**
 * Merges three versions of a file by record. Our lines keep their order, and take the other side's
 * change where we made none. Lines that only the other side has come last. A plain union of lines
 * could undo either side's redaction.
 */
function mergeLines(base: string[], ours: string[], theirs: string[]): string[] {
  const idOf = (line: string) => {
    const { type, key, uuid } = asObject(parseJson(line));
    // A tombstone has a key too, but no type, and two for one key may differ.
    return (type === undefined ? undefined : asString(key ?? uuid)) ?? line;
  };
  const byId = (lines: string[]) => new Map(lines.toReversed().map((line) => [idOf(line), line]));
  const [before, own, other] = [byId(base), byId(ours), byId(theirs)];
  const merged = ours.flatMap((line) => {
    const id = idOf(line);
    const their = other.get(id);
    if (line === before.get(id)) return their ?? [];
    return their === undefined || their === before.get(id) ? line : mostRedacted(line, their);
  });
  return distinct([...merged, ...theirs.filter((line) => !own.has(idOf(line)))]);
}

/** Merges the coming version of a file into the working tree's. */
function combine(repository: Repository, path: string, head: string | undefined, target: string) {
  const file = join(repository.root, path);
  const theirs = repository.fileAt(target, path);
  if (!theirs) return;
  if (!existsSync(file)) {
    writeAtomically(file, theirs, true);
  } else if (path.endsWith('.jsonl')) {
    const linesOf = (text: string | Buffer = '') => String(text).split('\n').filter(Boolean);
    const base = linesOf(head && repository.fileAt(head, path));
    // Whoever pushed a session first is its author.
    const lines = path.endsWith('/meta.jsonl')
      ? linesOf(theirs)
      : mergeLines(base, linesOf(readText(file)), linesOf(theirs));
    writeAtomically(file, lines.map((line) => `${line}\n`).join(''), true);
  } else if (redactionsIn(String(theirs)) > redactionsIn(readText(file))) {
    writeAtomically(file, theirs, true);
  }
}

/** Moves the branch to a commit that descends from it. */
async function advance(
  repository: Repository,
  { locks }: Workspace,
  head: string | undefined,
  target: string,
) {
  const from = head ?? repository.run(['hash-object', '-t', 'tree', '--stdin']);
  const own = new Set(repository.changedSince(from));
  const onBothSides = repository.changedInStore(from, target).filter((path) => own.has(path));
  for (const [id, paths] of groupBy(onBothSides, sessionOfPath)) {
    await withLock(locks, id, () => {
      refuseLinksIn(join(repository.root, STORE_PATH, id));
      for (const path of paths) combine(repository, path, head, target);
    });
  }
  // Git leaves a changed file alone where the index already has what is coming.
  const stage = (commit: string) =>
    repository.run(['reset', '--quiet', commit, '--pathspec-from-file=-'], {
      input: onBothSides.join('\n'),
    });
  if (onBothSides.length > 0) stage(target);
  const { status, said } = repository.attempt([
    'merge',
    '--quiet',
    '--ff-only',
    '--no-autostash',
    target,
  ]);
  if (status === 0) return;
  if (onBothSides.length > 0) stage(from);
  throw new StemmaError(`What the team has pushed could not be brought in:\n${said}`, {
    hint: 'Commit or move the files that git names, and sync again. They were not changed.',
  });
}

/** Brings in what was last fetched, and says how many commits that was. */
export async function pull(
  repository: Repository,
  workspace: Workspace,
  upstream: Upstream,
): Promise<number> {
  const [head, theirs] = [repository.commitOf('HEAD'), repository.pushed];
  if (theirs === undefined) return 0;
  const countOf = (range: string) => Number(repository.run(['rev-list', '--count', range]));
  const incoming = countOf(head ? `${head}..${theirs}` : theirs);
  if (incoming === 0) return 0;
  const hasOwn = head !== undefined && countOf(`${theirs}..${head}`) > 0;
  const target = hasOwn ? mergeCommit(repository, head, theirs, upstream.ref) : theirs;
  await advance(repository, workspace, head, target);
  return incoming;
}
