// A unit is a set of files made from one set of inputs. Its key is a hash of those inputs, and
// a build that comes to the same key reuses the files.
import { join } from 'node:path';
import { distinct } from '../../util/collections.ts';
import { digestOf, filesBelow, fingerprintOf, remove, sizeIn } from '../../util/files.ts';
import { Cache } from '../cache.ts';
import { generatedFolders, type Workspace } from '../workspace.ts';
import { siteFile, type SiteTarget } from './site-writer.ts';

export interface Written {
  /** The pages that this build rendered. */
  routes: string[];
  /** The paths that its files are served at. */
  files: string[];
  /** Generated files outside the site, by their path from the root. */
  local: string[];
}

/** The digest tells that a file is the same where its fingerprint is not, as in a restored copy. */
type SavedFile = [path: string, fingerprint: string, digest: string];

interface SavedUnit {
  files: SavedFile[];
  local: SavedFile[];
}

export function searchFolder(workspace: Workspace): string {
  return join(workspace.scratch, 'cache', 'search');
}

const pathsOf = (files: SavedFile[]) => files.map(([path]) => path);

function savedFile(place: SiteTarget, path: string): SavedFile {
  const file = siteFile(place, path);
  return [path, fingerprintOf(file), digestOf(file)];
}

/** Renews the fingerprint of a file that has only been copied or touched. */
function isUnchanged(place: SiteTarget, saved: SavedFile): boolean {
  const [path, fingerprint, digest] = saved;
  const file = siteFile(place, path);
  const now = fingerprintOf(file);
  if (now !== fingerprint && digestOf(file) !== digest) return false;
  saved[1] = now;
  return true;
}

export class Units {
  private readonly cache: Cache<SavedUnit>;
  /** The last build's units whose files are as it left them. */
  private readonly intact: Map<string, SavedUnit>;
  private current = new Map<string, Written & { reused?: SavedUnit }>();
  /** The units of the pass before, in `dev`. */
  private inPlace = new Map<string, Written>();
  private distrusted = new Set<string>();

  /** A change to `inputs` invalidates every unit. */
  constructor(
    private readonly workspace: Workspace,
    private readonly out: SiteTarget,
    inputs: unknown,
  ) {
    this.cache = new Cache(join(workspace.scratch, 'cache', 'units'), inputs);
    this.intact = new Map(
      [...this.cache.entries].filter(
        ([, { files, local }]) =>
          files.every((file) => isUnchanged(out, file)) &&
          local.every((file) => isUnchanged(this.root, file)),
      ),
    );
  }

  /** Whether the last build had the same state, and none of its files has changed since. */
  isUpToDate(state: string): boolean {
    if (!this.intact.has(state) || this.intact.size < this.cache.entries.size) return false;
    // Some fingerprints may have been renewed.
    this.cache.save();
    return true;
  }

  /** Carries a unit over into the next site. Returns false if it has to be written again. */
  reuse(key: string): boolean {
    const written = this.inPlace.get(key);
    const reused = this.intact.get(key);
    if (written) this.add(key, written);
    else if (reused) {
      const [files, local] = [pathsOf(reused.files), pathsOf(reused.local)];
      this.current.set(key, { routes: [], files, local, reused });
    }
    return this.current.has(key);
  }

  add(key: string, written: Written): void {
    this.current.set(key, written);
  }

  /** These units may not be of the inputs that their keys name, so no later build reuses them. */
  distrust(keys: string[]): void {
    this.distrusted = new Set(keys);
  }

  all(kind: keyof Written): string[] {
    return [...this.current.values()].flatMap((written) => written[kind]);
  }

  /** For `dev`, which updates a site in place: the next pass may keep the units written so far. */
  startAgain(): void {
    this.inPlace = this.current;
    this.current = new Map();
  }

  /** Deletes generated files that no unit has any more. */
  sweep(): void {
    const { workspace } = this;
    const kept = new Set(this.all('local').map((path) => join(workspace.root, path)));
    for (const folder of [...generatedFolders(workspace), searchFolder(workspace)]) {
      for (const file of filesBelow(folder)) {
        if (file !== '.gitignore' && !kept.has(join(folder, file))) remove(join(folder, file));
      }
    }
  }

  /** The paths of the files that the next site takes over from the last. */
  kept(): string[] {
    const written = new Set(
      [...this.current.values()].flatMap(({ files, reused }) => (reused ? [] : files)),
    );
    return distinct(this.all('files')).filter((path) => !written.has(path));
  }

  /** Call once the site is in its place. */
  save(state: string): void {
    const { entries } = this.cache;
    entries.clear();
    for (const [key, { files, local, reused }] of this.current) {
      entries.set(
        this.distrusted.has(key) ? `${key}?` : key,
        reused ?? {
          files: files.map((path) => savedFile(this.out, path)),
          local: local.map((path) => savedFile(this.root, path)),
        },
      );
    }
    if (this.distrusted.size === 0) entries.set(state, { files: [], local: [] });
    this.cache.save();
  }

  /** The bytes of each file of the site, as last saved. */
  sizes(): Map<string, number> {
    const sizes = new Map<string, number>();
    for (const { files } of this.cache.entries.values())
      for (const [file, fingerprint] of files) sizes.set(file, sizeIn(fingerprint));
    return sizes;
  }

  private get root(): SiteTarget {
    return { folder: this.workspace.root };
  }
}
