// The site that is being rendered. A thread renders one site at a time.
import { join } from 'node:path';
import type { SiteSettings } from '../emit/pages/types.ts';
import { withBase } from '../model/routes.ts';
import { readText } from '../util/files.ts';
import type { Manifest } from './manifest.ts';

export let settings: SiteSettings;
let content: string;

export function useManifest(manifest: Manifest): void {
  ({ settings, content } = manifest);
}

export function readContent(path: string): string {
  return readText(join(content, path));
}

/** A route as the address that a link needs. */
export function href(route: string): string {
  return withBase(settings.base, route);
}
