// Finds commits that are not pushed yet, and hold text that has left the store since.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { rewriteRecord } from '../../redact/walk.ts';
import { groupBy } from '../../util/collections.ts';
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
function versionsIn(repository: Repository, base: string | undefined): Version[] {
  const range = base === undefined ? ['HEAD'] : ['HEAD', `^${base}`];
  const format = [
    '--format=%x01%h',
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
  ]);
  const versions = log.split('\x01').flatMap((entry) =>
    Array.from(
      entry.matchAll(/^:\d+ \d+ \w+ (\w+) [AMT]\t(.+)$/gm),
      ([, blob = '', path = '']) => ({
        commit: entry.slice(0, 8),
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
  session: string;
}

export function staleCommits(repository: Repository, base: string | undefined): StaleCommit[] {
  if (repository.commitOf('HEAD') === undefined) return [];
  const bySession = groupBy(versionsIn(repository, base), ({ path }) => sessionOfPath(path));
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
    const stale = versions.find(({ path, blob }) => {
      const [name, file] = [nameOf(path), join(repository.root, path)];
      if (!existsSync(file)) return name !== '';
      if (name.startsWith('images/') || name === 'withdrawn.jsonl') return false;
      const text = String(repository.bytes(['cat-file', 'blob', blob]));
      if (readText(file).startsWith(text)) return false;
      harmless ??= readHarmless();
      return textsIn(name, text).some((one) => !harmless?.has(one));
    });
    return stale ? { commit: stale.commit, session } : [];
  });
}
