// What the common static hosts refuse, and the settings that bring a site back within it.
import { sum } from '../../util/collections.ts';
import { formatBytes, formatNumber, plural } from '../../util/format.ts';
import { isReserved } from '../../util/ids.ts';
import { isWindowsPath } from '../../util/paths.ts';
import { cleanText } from '../../util/text.ts';

/** In bytes, by each file's path in the site. */
type Sizes = Map<string, number>;

const MAX_BYTES = 1e9;
const MAX_FILES = 20_000;
const MAX_BYTES_PER_FILE = 25 * 2 ** 20;
const MAX_WINDOWS_PATH = 259;
const FILES_NAMED = 5;

/** Plans and memory are published whatever their extension. */
const CHOSEN_BY_EXTENSION = /^artefacts\/(?!~|memory-|.*\/~(?:\.claude\/)?plans\/).+\//;

export function totalBytes(sizes: Sizes): number {
  return sum(sizes.values(), (bytes) => bytes);
}

function remedy(sizes: Sizes, measure: (sizes: Sizes) => number, limit: number): string {
  const rest = new Map([...sizes].filter(([file]) => !CHOSEN_BY_EXTENSION.test(file)));
  const share = Math.floor((100 * limit) / measure(sizes));
  const later = `"include": { "since": "YYYY-MM" }, with a month that keeps under ${share}% of the site. Earlier sessions stay in the store, but no more of them are ingested.`;
  return measure(rest) < limit
    ? `In stemma.config.json, set "artefacts": { "extensions": [] }, which leaves out documents' own pages. Or set ${later}`
    : `In stemma.config.json, set ${later}`;
}

/** One text for each limit that the site is past: the fault, then the remedy. */
export function hostWarnings(sizes: Sizes): string[] {
  const warnings: string[] = [];
  const bytes = totalBytes(sizes);
  if (bytes > MAX_BYTES) {
    warnings.push(
      `The site is ${formatBytes(bytes)}, and GitHub Pages takes no more than 1 GB.\n${remedy(sizes, totalBytes, MAX_BYTES)}`,
    );
  }
  if (sizes.size > MAX_FILES) {
    warnings.push(
      `The site has ${plural(sizes.size, 'file')}, and Cloudflare Pages' free plan takes ${formatNumber(MAX_FILES)}.\n${remedy(sizes, ({ size }) => size, MAX_FILES)}`,
    );
  }
  const large = [...sizes].filter(([, size]) => size > MAX_BYTES_PER_FILE);
  if (large.length > 0) {
    const largest = large.sort(([, a], [, b]) => b - a).slice(0, FILES_NAMED);
    warnings.push(
      [
        `The site has ${plural(large.length, 'file')} over 25 MiB, which Cloudflare Pages refuses. The largest:`,
        ...largest.map(([file, size]) => `  ${cleanText(file)} (${formatBytes(size)})`),
        'To keep a session off the site, set "exclude": { "ids": ["ID"] } in stemma.config.json.',
      ].join('\n'),
    );
  }
  return warnings;
}

/** Node writes a path of any length on Windows. The programs that take the site further may not. */
export function longPathWarnings(out: string, sizes: Sizes): string[] {
  const room = MAX_WINDOWS_PATH - out.length - 1;
  const long = [...sizes.keys()].filter((file) => file.length > room);
  const [longest] = long.sort((a, b) => b.length - a.length);
  if (!isWindowsPath(out) || longest === undefined) return [];
  return [
    [
      `The site has ${plural(long.length, 'path')} over ${MAX_WINDOWS_PATH} characters, which Explorer and Git for Windows may refuse. The longest is ${longest.length - room} over:`,
      `  ${cleanText(longest)}`,
      'Give --out a shorter folder. For git, `git config core.longpaths true` is enough.',
    ].join('\n'),
  ];
}

/** A note's address is not changed for this, since links to it may exist. */
export function deviceNameWarnings(out: string, sizes: Sizes): string[] {
  if (!isWindowsPath(out)) return [];
  return [...sizes.keys()]
    .filter((file) => file.startsWith('notes/') && file.split('/').some(isReserved))
    .map(
      (file) =>
        `${cleanText(file)} has the name of a device, which Explorer and Git for Windows refuse.\nRename that note or its folder.`,
    );
}
