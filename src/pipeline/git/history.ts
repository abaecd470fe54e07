// Finds commits that are not pushed yet, and hold text that has left the store since.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LOCAL_FILE } from '../../config/local.ts';
import { rewriteRecord } from '../../redact/walk.ts';
import { distinct, groupBy } from '../../util/collections.ts';
import { filesBelow, readText } from '../../util/files.ts';
import { parseJson } from '../../util/json.ts';
import { STORE_PATH, type Repository } from './repository.ts';
import { pushedFiles, sessionOfPath } from './unpushed.ts';

interface Version {
  commit: string;
  path: string;
  blob: string;
}

/** Every version of a stored file that pushing would send. */
function versionsIn(repository: Repository): Version[] {
  const range = repository.unpushedRange;
  const format = [
    '--format=%x01%H',
    '--raw',
    '--no-abbrev',
    '--no-renames',
    '--relative',
    '-m',
    '--root',
  ];
  const log = repository.run([
    'log',
    ...format,
    '--no-show-signature',
    '--full-history',
    ...range,
    '--',
    STORE_PATH,
    LOCAL_FILE,
  ]);
  const versions = log.split('\x01').flatMap((entry) =>
    Array.from(
      entry.matchAll(/^:\d+ \d+ \w+ (\w+) [AMT]\t(.+)$/gm),
      ([, blob = '', path = '']) => ({
        commit: entry.slice(0, 12),
        path,
        blob,
      }),
    ),
  );
  if (versions.length === 0) return [];
  // A merge also lists what it took from the pushed side.
  const sent = new Set(
    repository.run(['rev-list', '--objects', '--no-object-names', ...range]).split('\n'),
  );
  return [
    ...new Map(
      versions.filter(({ blob }) => sent.has(blob)).map((one) => [one.blob + one.path, one]),
    ).values(),
  ];
}

function textsIn(name: string, text: string): string[] {
  if (!name.endsWith('.jsonl')) return text.split('\n');
  const texts: string[] = [];
  for (const line of text.split('\n').filter(Boolean))
    rewriteRecord(parseJson(line) ?? line, (one) => (texts.push(one), one));
  return texts;
}

export interface StaleCommit {
  commit: string;
  /** A session, or the file of one's own settings. */
  holding: string;
}

export function staleCommits(repository: Repository): StaleCommit[] {
  if (repository.commitOf('HEAD') === undefined) return [];
  const all = versionsIn(repository);
  const own = all.findLast(({ path }) => path === LOCAL_FILE);
  const stored = all.filter(({ path }) => path !== LOCAL_FILE);
  const sessions = stored.length > 0 ? staleSessions(repository, stored) : [];
  return own ? [{ commit: own.commit, holding: LOCAL_FILE }, ...sessions] : sessions;
}

/** The command that undoes these commits and those after them, and no more than it has to. */
export function undoCommand(repository: Repository, stale: StaleCommit[]): string {
  const parents = stale.map(({ commit }) => repository.commitOf(`${commit}^`));
  const { shared } = repository;
  const merged = shared && repository.ask('merge-base', 'HEAD', shared);
  const before = parents.includes(undefined)
    ? undefined
    : repository.ask('merge-base', '--octopus', ...distinct(parents));
  // Going back past a merge would show the team's later commits as changes of one's own.
  const passesMerge =
    merged &&
    (!before || repository.ask('merge-base', '--is-ancestor', merged, before) === undefined);
  const target = passesMerge ? merged : before;
  return target ? `git reset --soft ${target.slice(0, 12)}` : 'git update-ref -d HEAD';
}

function staleSessions(repository: Repository, stored: Version[]): StaleCommit[] {
  const base = repository.shared;
  const bySession = groupBy(stored, ({ path }) => sessionOfPath(path));
  return [...bySession].flatMap(([session, versions]) => {
    const folder = join(repository.root, STORE_PATH, session);
    const nameOf = (path: string) => path.slice(`${STORE_PATH}/${session}/`.length);
    let harmless: Set<string> | undefined;
    // What the store still says, and what the remote has already, gives nothing away.
    const readHarmless = () => {
      const names = filesBelow(folder, (name) => name !== 'images');
      const files = [
        ...names.map((name) => [name, readText(join(folder, name))] as const),
        ...pushedFiles(repository.root, base, session),
      ];
      return new Set(files.flatMap(([name, text]) => textsIn(name, text)));
    };
    const stale = versions.findLast(({ path, blob }) => {
      const [name, file] = [nameOf(path), join(repository.root, path)];
      if (!existsSync(file)) return name !== '';
      if (name.startsWith('images/') || name === 'withdrawn.jsonl') return false;
      const text = String(repository.bytes(['cat-file', 'blob', blob]));
      if (readText(file).startsWith(text)) return false;
      harmless ??= readHarmless();
      return textsIn(name, text).some((one) => !harmless?.has(one));
    });
    return stale ? { commit: stale.commit, holding: `session ${session}` } : [];
  });
}
