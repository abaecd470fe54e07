// A build hands each page to the renderer. The development server finds them in files.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '../emit/pages/types.ts';
import { fileOf, routes } from '../model/routes.ts';
import { readText } from '../util/files.ts';
import { hash } from '../util/ids.ts';
import { settings, useManifest } from './data.ts';
import { WORK_VARIABLE, type Manifest } from './manifest.ts';

export function livePage({ pathname }: URL): Page {
  const work = process.env[WORK_VARIABLE] ?? '.';
  useManifest(JSON.parse(readText(join(work, 'manifest.json'))) as Manifest);
  const dataOf = (route: string) => join(work, 'pages', `${hash(fileOf(route))}.json`);
  const data = dataOf(pathname.slice(settings.base.length - 1).replace(/\/?$/, '/'));
  return JSON.parse(readText(existsSync(data) ? data : dataOf(routes.notFound))) as Page;
}
