import { join } from 'node:path';
import { filesBelow } from '../../src/util/files.ts';
import { formatBytes, formatNumber, plural } from '../../src/util/format.ts';
import type { Inputs } from './inputs.ts';
import { bytesOf, Site, type Sample } from './site.ts';
import { heaviest } from './weight.ts';

export interface Case {
  title: string;
  /** Unless --runs says otherwise. */
  runs: number;
  sample: () => Promise<Sample>;
  /** The case whose time this one's is also given as a multiple of. */
  against?: string;
  remark?: () => string | Promise<string>;
}

function lazily<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

async function filesByKind(site: Site): Promise<string> {
  const files = filesBelow(site.dist);
  const kinds = ['sessions', 'artefacts', 'directories', 'lineage', 'files', 'pagefind'].map(
    (kind) => `${kind} ${formatNumber(files.filter((file) => file.startsWith(`${kind}/`)).length)}`,
  );
  const sessions = plural((await site.ids()).size, 'session');
  return `${sessions} make ${formatBytes(bytesOf(site.dist, files))} in ${plural(files.length, 'file')} (${kinds.join(', ')})`;
}

/** By the names that --cases takes, in the order in which they run. */
export function casesOf(inputs: Inputs, folder: string, program?: string): Map<string, Case> {
  const siteOf = (name: string, sources: string[]) =>
    new Site(join(folder, name), sources, program);
  const usual = lazily(() => siteOf('usual', [inputs.archive()]));
  const tenfold = lazily(() => siteOf('tenfold', inputs.times(10)));
  const long = lazily(() => siteOf('long', [inputs.longSession()]));
  const progress = lazily(() => siteOf('progress', [inputs.progressFile()]));
  const newSession = (ids: Set<string>, serial: number) => inputs.newSession(ids, serial);
  const withNew = (site: Site) => site.withNew(newSession);
  const ofMany = (name: string, amount: number): [string, Case][] => {
    const site = lazily(async () =>
      siteOf(name, await inputs.manySessions(amount, async () => (await usual().ids()).size)),
    );
    const title = `${formatNumber(amount)} sessions`;
    const remark = async () => filesByKind(await site());
    return [
      [name, { title, runs: 1, sample: async () => (await site()).cold(), remark }],
      [
        `${name}-new`,
        {
          title: `One new session in ${title}`,
          runs: 1,
          sample: async () => withNew(await site()),
        },
      ],
    ];
  };
  const ofChain = (forks: number) => ({
    title: `A chain of ${forks} forks`,
    runs: 1,
    sample: () => siteOf('chain', [inputs.chain(forks)]).cold(),
  });

  return new Map([
    ...Object.entries<Case>({
      cold: { title: 'Cold', runs: 3, sample: () => usual().cold() },
      unchanged: { title: 'Nothing changed', runs: 3, sample: () => usual().unchanged() },
      new: { title: 'One new session', runs: 3, sample: () => withNew(usual()) },
      clone: { title: 'A clone', runs: 1, sample: () => usual().inClone(newSession, false) },
      cached: {
        title: 'A clone with the cache, and one new session',
        runs: 3,
        sample: () => usual().inClone(newSession, true),
        against: 'clone',
      },
      tenfold: {
        title: 'Ten times the archive',
        runs: 1,
        sample: () => tenfold().cold(),
        against: 'cold',
      },
      'tenfold-new': {
        title: 'One new session in ten times the archive',
        runs: 3,
        sample: () => withNew(tenfold()),
        against: 'new',
      },
      long: {
        title: 'One long session',
        runs: 1,
        sample: () => long().cold(),
        remark: () => `its heaviest page is ${heaviest(long().dist, /^sessions\/.*\.html$/)}`,
      },
      progress: {
        title: 'A file of progress records, ingested',
        runs: 1,
        sample: () => progress().cold('ingest'),
      },
      chain: ofChain(300),
      'long-chain': { ...ofChain(900), against: 'chain' },
    }),
    ...ofMany('many', 2000),
    ...ofMany('huge', 10_000),
  ]);
}
