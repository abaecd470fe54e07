import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { Archive } from '../../archive/archive.ts';
import type { SessionFacts, Summary } from '../../archive/summary.ts';
import type { Curated } from '../../config/curation.ts';
import type { Config, SessionRules } from '../../config/schema.ts';
import { storedIds } from '../../store/layout.ts';
import { distinct } from '../../util/collections.ts';
import { StemmaError } from '../../util/errors.ts';
import { hashValue } from '../../util/ids.ts';
import { Cache, CacheFile } from '../cache.ts';
import { inStage, type Run } from '../run.ts';
import { withShownStore } from './shown-store.ts';

/** The archive's summaries, which are put together again only when something has changed. */
export async function loadArchive(run: Run, fingerprints: Map<string, string>): Promise<Archive> {
  const { workspace } = run;
  const curation = existsSync(workspace.curation)
    ? await (await import('./curation.ts')).loadCuration(run, [...fingerprints.keys()])
    : new Map<string, Curated>();
  const inputs = [[...fingerprints], workspace.config, [...curation], process.version];
  const file = new CacheFile(join(workspace.cache, 'archive'), inputs);
  const known = file.read();
  if (known) return deserialize(known) as Archive;
  const archive = await assemble(run, fingerprints, curation);
  file.write(serialize(archive));
  return archive;
}

/** Only sessions whose fingerprint is new are read. */
async function assemble(
  run: Run,
  fingerprints: Map<string, string>,
  curation: Map<string, Curated>,
) {
  const { workspace, workers } = run;
  const { assembleArchive } = await import('../../archive/assemble.ts');
  const factsCache = new Cache<SessionFacts>(join(workspace.cache, 'facts'));
  const keys = new Map([...fingerprints].map(([id, fingerprint]) => [id, `${id}/${fingerprint}`]));
  const unread = [...keys].filter(([, key]) => !factsCache.entries.has(key));
  await inStage(run, 'Tracing lineage', unread, async ([id, key]) => {
    factsCache.entries.set(key, await workers.run('readFacts', workspace.store, id));
  });
  const current = new Set(keys.values());
  const facts = [...factsCache.entries].filter(([key]) => current.has(key));
  factsCache.save(new Map(facts));

  const summaryCache = new Cache<Summary>(join(workspace.cache, 'summaries'));
  const summaries = new Map<string, Summary>();
  const archive = await assembleArchive(
    new Map(facts.map(([, known]) => [known.summary.id, known])),
    async (id, request) => {
      const key = hashValue([keys.get(id), request]);
      const summary =
        summaryCache.entries.get(key) ??
        (await workers.run('readSummary', workspace.store, id, request));
      summaries.set(key, summary);
      return summary;
    },
    await withStoredSpellings(workspace.config),
    curation,
  );
  summaryCache.save(summaries);
  return archive;
}

/** The archive as it is stored now, for commands that only read it. They use the run that they get. */
export async function readArchive<T>(
  run: Run,
  work: (archive: Archive, run: Run) => T | Promise<T>,
): Promise<T> {
  if (storedIds(run.workspace.store).length === 0) {
    throw new StemmaError(`There are no sessions in ${run.workspace.store}.`, {
      hint: 'Run `stemma ingest` first, or name the archive folder with --root.',
    });
  }
  return withShownStore(run, async (shown) =>
    work(await loadArchive(shown.run, shown.fingerprints), shown.run),
  );
}

/**
 * The config, with each path and tag in it also as the store spells it. A rule about `~/acme` would
 * otherwise miss every stored session once "acme" is redacted.
 */
async function withStoredSpellings(config: Config): Promise<Config> {
  const { include, exclude, directories } = config;
  const texts = [
    ...[include, exclude].flatMap((rules) => [...rules.directories, ...rules.tags]),
    ...Object.values(directories).flat(),
  ];
  if (texts.length === 0) return config;

  const { Redactor } = await import('../../redact/redactor.ts');
  const redacted = await new Redactor(config.redact).texts(texts);
  const spellings = new Map(texts.map((text, at) => [text, redacted[at]]));
  const both = (some: string[]) => distinct(some.flatMap((text) => [text, spellings.get(text)]));
  const respelled = (rules: SessionRules) => ({
    ...rules,
    directories: both(rules.directories),
    tags: both(rules.tags),
  });
  return {
    ...config,
    include: respelled(include),
    exclude: respelled(exclude),
    directories: Object.fromEntries(
      Object.entries(directories).map(([name, paths]) => [name, both(paths)]),
    ),
  };
}
