import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { loadConfig } from '../config/load.ts';
import { configSchema, type Config } from '../config/schema.ts';
import { examplesFolder } from '../util/package.ts';

/** An archive folder: its config, and where things are in it. */
export interface Workspace {
  root: string;
  config: Config;
  content: string;
  store: string;
  notes: string;
  curation: string;
  /** Never tracked, and safe to delete. */
  scratch: string;
  cache: string;
  locks: string;
}

function ownWriting(folder: string): Pick<Workspace, 'notes' | 'curation'> {
  return { notes: join(folder, 'notes'), curation: join(folder, 'curation.yaml') };
}

export async function openWorkspace(folder: string): Promise<Workspace> {
  const root = resolve(folder);
  const scratch = join(root, '.stemma');
  const writing = ownWriting(join(root, 'content'));
  let config = await loadConfig(root);
  if (config.exclude.tags.length > 0 && existsSync(writing.curation)) {
    const { withCuratedExclusions } = await import('../config/curation.ts');
    config = withCuratedExclusions(config, writing.curation);
  }
  return {
    root,
    config,
    content: join(root, 'content'),
    store: join(root, 'content', 'transcripts'),
    ...writing,
    scratch,
    cache: join(scratch, 'cache'),
    locks: join(scratch, 'locks'),
  };
}

/** The examples get a store of their own, so they never enter the user's. */
export function exampleWorkspace(workspace: Workspace): Workspace {
  const { scratch } = workspace;
  return {
    ...workspace,
    ...ownWriting(examplesFolder),
    config: withEverySession(workspace.config),
    store: join(scratch, 'examples'),
    cache: join(scratch, 'cache', 'examples'),
  };
}

/** The folder of the site: the one that was named, or else the config's. */
export function outputPath({ root, config }: Workspace, out?: string): string {
  return out === undefined ? resolve(root, config.out) : resolve(out);
}

/** With no session left out by `include` or `exclude`. */
export function withEverySession(config: Config): Config {
  const { include, exclude } = configSchema.parse({});
  return { ...config, include, exclude };
}
