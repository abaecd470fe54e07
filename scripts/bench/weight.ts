import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { filesBelow } from '../../src/util/files.ts';
import { formatBytes } from '../../src/util/format.ts';

/** Which of a site's matching files is the largest when gzipped, and how large. */
export function heaviest(site: string, pattern: RegExp): string {
  const [first] = filesBelow(site)
    .filter((file) => pattern.test(file))
    .map((file) => ({ file, bytes: gzipSync(readFileSync(join(site, file))).length }))
    .sort((a, b) => b.bytes - a.bytes);
  if (!first) throw new Error(`No file of ${site} matches ${String(pattern)}.`);
  return `${formatBytes(first.bytes)} gzipped (${first.file})`;
}
