// A unit is a set of files made from one set of inputs. Its key is a hash of those inputs, and
// a build that comes to the same key reuses the files.
import { join } from 'node:path';
import { filesBelow, fingerprintOf, remove, sizeIn } from '../../util/files.ts';
import { Cache } from '../cache.ts';
import { generatedFolders, type Workspace } from '../workspace.ts';
import { reuseSiteFile, siteFile, type SiteTarget } from './site-writer.ts';

export interface Written {
  /** The pages that this build rendered. */
  routes: string[];
  /** The paths that its files are served at. */
  files: string[];
  /** Generated files outside the site, by their path from the root. */
  local: string[];
}

/** Each file's path with its fingerprint. */
interface SavedUnit {
  files: [string, string][];
  local: [string, string][];
}

export function searchFolder(workspace: Workspace): string {
  return join(workspace.scratch, 'cache', 'search');
}

export class Units {
  private readonly cache: Cache<SavedUnit>;
  private saved: Map<string, SavedUnit>;
  private current = new Map<string, Written>();
  private inPlace = new Map<string, Written>();

  /** A change to `inputs` invalidates every unit. */
  constructor(
    private readonly workspace: Workspace,
    private readonly out: SiteTarget,
    inputs: unknown,
  ) {
    this.cache = new Cache(join(workspace.scratch, 'cache', 'units'), inputs);
    this.saved = this.cache.entries;
  }

  /** Whether the last build had the same state, and none of its files has changed since. */
  isUpToDate(state: string): boolean {
    const { entries } = this.cache;
    return entries.has(state) && [...entries.values()].every((unit) => this.isIntact(unit));
  }

  /** Carries a unit over into the next site. Returns false if it has to be written again. */
  reuse(key: string, site: SiteTarget): boolean {
    const written = this.inPlace.get(key);
    if (written) {
      this.add(key, written);
      return true;
    }
    const unit = this.cache.entries.get(key);
    if (!unit || !this.isIntact(unit)) return false;
    for (const [file] of unit.files) reuseSiteFile(site, this.out, file);
    const paths = (fingerprinted: [string, string][]) => fingerprinted.map(([path]) => path);
    this.add(key, { routes: [], files: paths(unit.files), local: paths(unit.local) });
    return true;
  }

  add(key: string, written: Written): void {
    this.current.set(key, written);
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

  /** Call once the site is in its place. */
  save(state: string): void {
    const fingerprinted = (place: SiteTarget, paths: string[]) =>
      paths.map((path): [string, string] => [path, fingerprintOf(siteFile(place, path))]);
    const units = [...this.current].map(([key, { files, local }]): [string, SavedUnit] => [
      key,
      { files: fingerprinted(this.out, files), local: fingerprinted(this.root, local) },
    ]);
    this.saved = new Map([...units, [state, { files: [], local: [] }]]);
    this.cache.save(this.saved);
  }

  /** The bytes of each file of the site, as last saved. */
  sizes(): Map<string, number> {
    const sizes = new Map<string, number>();
    for (const { files } of this.saved.values())
      for (const [file, fingerprint] of files) sizes.set(file, sizeIn(fingerprint));
    return sizes;
  }

  private get root(): SiteTarget {
    return { folder: this.workspace.root };
  }

  private isIntact({ files, local }: SavedUnit): boolean {
    const isUnchangedIn =
      (place: SiteTarget) =>
      ([path, fingerprint]: [string, string]) =>
        fingerprintOf(siteFile(place, path)) === fingerprint;
    return files.every(isUnchangedIn(this.out)) && local.every(isUnchangedIn(this.root));
  }
}
