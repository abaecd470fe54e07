import { join } from 'node:path';
import type { Page } from '../emit/pages/types.ts';
import { readText } from '../model/files.ts';
import { hash } from '../model/hash.ts';
import { withBase } from '../model/routes.ts';
import { WORK_VARIABLE, type Manifest } from './manifest.ts';

const work = process.env[WORK_VARIABLE] ?? '.';

export const manifest = JSON.parse(readText(join(work, 'manifest.json'))) as Manifest;
export const { settings } = manifest;

export function readPage(route: string): Page {
  return JSON.parse(readText(join(work, 'pages', `${hash(route)}.json`))) as Page;
}

export function readContent(path: string): string {
  return readText(join(manifest.content, path));
}

/** A route as the address that a link needs. */
export function href(route: string): string {
  return withBase(settings.base, route);
}
