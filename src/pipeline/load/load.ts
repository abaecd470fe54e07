import { existsSync } from 'node:fs';
import type { Archive } from '../../archive/archive.ts';
import { assembleArchive, isIncluded, type Related } from '../../archive/assemble.ts';
import { circlesOf } from '../../archive/lineage/circles.ts';
import { relate, type Relation } from '../../archive/relate.ts';
import { tracesOf, type Traces } from '../../archive/summary.ts';
import type { Curated } from '../../config/curation.ts';
import type { Config, SessionRules } from '../../config/schema.ts';
import { haveChanged, storedIds } from '../../store/layout.ts';
import { readSession } from '../../store/read.ts';
import { distinct } from '../../util/collections.ts';
import { StemmaError } from '../../util/errors.ts';
import { hashValue } from '../../util/ids.ts';
import { Cache } from '../cache.ts';
import { inStage, type Run } from '../run.ts';
import type { Workspace } from '../workspace.ts';
import {
  circlesFile,
  forgetSessions,
  keepOnly,
  SessionCache,
  type CachedFacts,
  type Folders,
} from './session-cache.ts';
import { withShownStore } from './shown-store.ts';

/** Reads only the sessions whose digest is new, and traces lineage only in their circles. */
class Loading {
  private readonly folders: Folders;
  /** The sessions that were read from the store. */
  private readonly read = new Set<string>();

  constructor(
    private readonly run: Run,
    private readonly digests: Map<string, string>,
  ) {
    this.folders = { store: run.workspace.store, cache: run.workspace.cache };
  }

  async perform(config: Config, curation: Map<string, Curated>): Promise<Archive> {
    const facts = await this.facts();
    for (const [id, known] of facts) if (!isIncluded(known, config, curation)) facts.delete(id);
    const summarisedAgain = new Set<string>();
    const related = this.relations(facts).flatMap((relation) => {
      const known = facts.get(relation.id);
      return known
        ? { ...relation, summary: known.summary, recordsTokens: known.recordsTokens }
        : [];
    });
    await Promise.all(
      related.map(async (entry) => {
        if (await this.summariseAgain(entry)) summarisedAgain.add(entry.id);
      }),
    );
    keepOnly(this.folders, (id, kind) =>
      (kind === 'summary' ? summarisedAgain : this.digests).has(id),
    );
    if (haveChanged(this.folders.store, this.read, this.digests)) forgetSessions(this.folders);
    return assembleArchive(related, (id) => this.traces(id).lineage, config, curation);
  }

  private digestOf(id: string): string {
    return this.digests.get(id) ?? '';
  }

  private cacheOf(id: string): SessionCache {
    return new SessionCache(this.folders, id, this.digestOf(id));
  }

  private async facts(): Promise<Map<string, CachedFacts>> {
    const ids = [...this.digests.keys()];
    const facts = new Map(ids.map((id) => [id, this.cacheOf(id).read('facts')]));
    const unread = ids.filter((id) => !facts.get(id));
    await inStage(this.run, 'Tracing lineage', unread, async (id) => {
      this.read.add(id);
      facts.set(id, await this.run.workers.run('readFacts', this.folders, id, this.digestOf(id)));
    });
    return facts as Map<string, CachedFacts>;
  }

  private traces(id: string): Traces {
    const cached = this.cacheOf(id).read('traces');
    if (!cached) this.read.add(id);
    return cached ?? tracesOf(readSession(this.folders.store, id));
  }

  private relations(facts: Map<string, CachedFacts>): Relation[] {
    const numbers = (ties: string) =>
      new Uint32Array(Uint8Array.from(Buffer.from(ties, 'base64')).buffer);
    const circles = circlesOf(new Map([...facts].map(([id, { ties }]) => [id, numbers(ties)])));
    const cache = new Cache<Relation[]>(circlesFile(this.folders));
    const relations = new Map(
      circles.map((ids) => {
        const key = hashValue(ids.map((id) => [id, this.digestOf(id)]));
        return [key, cache.entries.get(key) ?? relate(ids.map((id) => this.traces(id)))];
      }),
    );
    cache.save(relations);
    return [...relations.values()].flat();
  }

  /** Lineage changes the summary of a session that inherits something, or that has a fork. */
  private async summariseAgain(entry: Related): Promise<boolean> {
    const { id, descent, forkPoints: referenced } = entry;
    const { inheritedThrough, borrowed } = descent;
    if (inheritedThrough === null && borrowed.length + referenced.length === 0) return false;
    const request = { inheritedThrough, borrowed, referenced };
    const cached = this.cacheOf(id).read('summary', request);
    if (!cached) this.read.add(id);
    entry.summary =
      cached ??
      (await this.run.workers.run('readSummary', this.folders, id, this.digestOf(id), request));
    return true;
  }
}

export async function loadArchive(run: Run, digests: Map<string, string>): Promise<Archive> {
  const { workspace } = run;
  const curation = existsSync(workspace.curation)
    ? await (await import('./curation.ts')).loadCuration(run, [...digests.keys()])
    : new Map<string, Curated>();
  return new Loading(run, digests).perform(await withStoredSpellings(workspace), curation);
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
    work(await loadArchive(shown.run, shown.digests), shown.run),
  );
}

/**
 * The config, with each path and tag in it also as the store spells it. A rule about `~/acme` would
 * otherwise miss every stored session once "acme" is redacted.
 */
async function withStoredSpellings({ config, rules: { team } }: Workspace): Promise<Config> {
  const { include, exclude, directories } = config;
  const texts = [
    ...[include, exclude].flatMap((rules) => [...rules.directories, ...rules.tags]),
    ...Object.values(directories).flat(),
  ];
  if (texts.length === 0) return config;

  const { Redactor } = await import('../../redact/redactor.ts');
  const redacted = await new Redactor(team).texts(texts);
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
