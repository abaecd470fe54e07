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
export function casesOf(inputs: Inputs, folder: string): Map<string, Case> {
  const siteOf = (name: string, sources: string[]) => new Site(join(folder, name), sources);
  const usual = lazily(() => siteOf('usual', [inputs.archive()]));
  const tenfold = lazily(() => siteOf('tenfold', inputs.times(10)));
  const long = lazily(() => siteOf('long', [inputs.longSession()]));
  const progress = lazily(() => siteOf('progress', [inputs.progressFile()]));
  const many = lazily(async () =>
    siteOf('many', await inputs.manySessions(async () => (await usual().ids()).size)),
  );
  const withNew = (site: Site) => site.withNew((ids, serial) => inputs.newSession(ids, serial));

  return new Map(
    Object.entries<Case>({
      cold: { title: 'Cold', runs: 3, sample: () => usual().cold() },
      unchanged: { title: 'Nothing changed', runs: 3, sample: () => usual().unchanged() },
      new: { title: 'One new session', runs: 3, sample: () => withNew(usual()) },
      tenfold: {
        title: 'Ten times the archive',
        runs: 1,
        sample: () => tenfold().cold(),
        against: 'cold',
      },
      'tenfold-new': {
        title: 'One new session in ten times the archive',
        runs: 1,
        sample: () => withNew(tenfold()),
        against: 'tenfold',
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
      many: {
        title: 'Many sessions',
        runs: 1,
        sample: async () => (await many()).cold(),
        remark: async () => filesByKind(await many()),
      },
    }),
  );
}
