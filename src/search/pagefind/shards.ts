// Pagefind cannot update an index, and takes ninety times the indexed text in memory. So the index
// is in shards by date: large settled ones, then ever smaller ones up to the latest days.
// They follow from the records alone, so a rebuild has the same shards as a cold build.
import { basename } from 'node:path';
import { chunks, compare, groupBy, sum } from '../../util/collections.ts';
import { hash } from '../../util/ids.ts';
import type { SearchRecord } from '../records.ts';

/** About a megabyte, so that even one session's records spread over the shards. */
const RECORDS_PER_FILE = 32;

const TIME_DIGITS = 12;

/** Files are packed by whole periods, of up to this share of a pack. */
const PERIOD_SHARE = 1 / 4;

/** The latest shard is merged into the one before it at the last size, and that one at the first. */
const MERGED_AT_MEGABYTES = [1.5, 0.25];

/** Past this, records share files. Some hosts take 20,000 files, and pages need most of those. */
const MAX_FRAGMENTS = 4000;

/** Up to this size, an archive has fewer records than that. */
const UNSHARED_MEGABYTES = 8;

export interface Shard {
  /** The paths of its records' files, the oldest first. */
  files: string[];
  maxFragments: number;
}

/** Files of one hour's records each. A name is the time, a hash, and the length of the indexed text. */
export function recordFiles(records: SearchRecord[]): { name: string; text: string }[] {
  const hours = groupBy(records, ({ date }) => date.slice(0, 13));
  return [...hours.values()]
    .flatMap((ofHour) => chunks(ofHour, RECORDS_PER_FILE))
    .map((some) => {
      const time = Math.max(0, ...some.map(({ date }) => Date.parse(date) || 0));
      const start = time.toString(16).padStart(TIME_DIGITS, '0');
      const text = JSON.stringify(some);
      return {
        name: `${start}${hash(text)}-${sum(some, ({ content }) => content.length)}.json`,
        text,
      };
    });
}

export function megabytesOf(files: string[]): number {
  return sum(files, (file) => Number(/(\d+)\.json$/.exec(file)?.[1])) / 1e6;
}

const positionOf = (file = '') => BigInt(`0x${basename(file).replace(/-.*/, '')}`);

/**
 * Halves sorted files until each part is small enough. A cut is at the roundest time, in binary,
 * between the first and the last, so it stays where it is when files come and go around it.
 */
function periodsOf(files: string[], megabytes: number): string[][] {
  if (files.length < 2 || megabytesOf(files) <= megabytes) return [files];
  const [first, last] = [positionOf(files[0]), positionOf(files.at(-1))];
  const bit = BigInt((first ^ last).toString(2).length - 1);
  const cut = files.findIndex((file) => positionOf(file) >> bit === last >> bit);
  return [files.slice(0, cut), files.slice(cut)].flatMap((half) => periodsOf(half, megabytes));
}

/** Fills packs from the oldest file on, so that a new file changes only the last. */
function packed(files: string[], megabytes: number): string[][] {
  const packs: string[][][] = [];
  let room = -1;
  for (const period of periodsOf(files, megabytes * PERIOD_SHARE)) {
    const size = megabytesOf(period);
    if (size > room) {
      packs.push([]);
      room = megabytes;
    }
    packs.at(-1)?.push(period);
    room -= size;
  }
  return packs.map((periods) => periods.flat());
}

/** The oldest first. None is larger than `megabytes`, unless one file is. */
export function shardsOf(files: string[], megabytes: number): Shard[] {
  const shards = packed(files.toSorted(compare), megabytes);
  for (const size of MERGED_AT_MEGABYTES) {
    const packs = packed(shards.pop() ?? [], size);
    shards.push(packs.slice(0, -1).flat(), packs.at(-1) ?? []);
  }
  // The total is rounded, or every shard would be made again whenever it grew.
  const total = 2 ** Math.ceil(Math.log2(megabytesOf(files)));
  const shareOf = (own: string[]) => (total > UNSHARED_MEGABYTES ? megabytesOf(own) / total : 1);
  return shards
    .filter(({ length }) => length > 0)
    .map((own) => ({ files: own, maxFragments: Math.ceil(MAX_FRAGMENTS * shareOf(own)) }));
}
