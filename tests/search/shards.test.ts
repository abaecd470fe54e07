import fc from 'fast-check';
import { expect, test } from 'vitest';
import { megabytesOf, recordFiles, shardsOf } from '../../src/search/pagefind/shards.ts';

const HOUR = 3_600_000;
const SESSION = 'x'.repeat(20_000);

const fileAt = (hour, content = SESSION) =>
  recordFiles([{ date: new Date(Date.UTC(2026, 0, 5) + hour * HOUR).toJSON(), content }])[0].name;
const archive = Array.from({ length: 2000 }, (_, hour) => fileAt(hour));

/** The megabytes of the shards that have to be made again. */
function costOf(before, after) {
  const described = (files) => shardsOf(files, 8).map((shard, at) => ({ ...shard, at }));
  const known = new Set(described(before).map((shard) => JSON.stringify(shard)));
  const stale = described(after).filter((shard) => !known.has(JSON.stringify(shard)));
  return megabytesOf(stale.flatMap(({ files }) => files));
}

test('shards hold each file once, in order of date and within the limit, however files are listed', () => {
  const file = fc.tuple(fc.integer({ min: 0, max: 500 }), fc.integer({ min: 1, max: 20_000 }));
  const listed = fc.uniqueArray(file, { selector: String, size: 'medium' });
  fc.assert(
    fc.property(listed, fc.constantFrom(0.02, 0.1, 8), (entries, limit) => {
      const files = entries.map(([hour, length]) => fileAt(hour, SESSION.slice(0, length)));
      const shards = shardsOf(files, limit);
      expect(shards.flatMap((shard) => shard.files)).toEqual(files.toSorted());
      for (const shard of shards) expect(megabytesOf(shard.files)).toBeLessThanOrEqual(limit);
      expect(shardsOf(files.toReversed(), limit)).toEqual(shards);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('a small archive has one shard, and 40 MB have few', () => {
  expect(shardsOf(archive.slice(0, 12), 8)).toHaveLength(1);
  expect(shardsOf(archive, 8).length).toBeLessThanOrEqual(9);
});

test('a new session mostly costs a quarter of a megabyte or less, and seldom a settled shard', () => {
  const costs = Array.from({ length: 100 }, (_, at) =>
    costOf(archive.slice(0, 500 + at), archive.slice(0, 501 + at)),
  );
  expect(costs.filter((cost) => cost <= 0.25).length).toBeGreaterThan(80);
  expect(costs.filter((cost) => cost > 2.25).length).toBeLessThanOrEqual(2);
});

test('taking out an old session costs one shard', () => {
  expect(costOf(archive, archive.toSpliced(100, 1))).toBeLessThanOrEqual(8);
});

test("a session's records of different hours, or of none, go to files of their own", () => {
  const dates = [
    '2026-03-02T09:30:00Z',
    '0000-00-00',
    '2026-03-01T23:00:00Z',
    '2026-03-02T09:00:00Z',
  ];
  const files = recordFiles(dates.map((date) => ({ date, content: 'pear' })));
  const byName = files.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  expect(byName.map(({ text }) => JSON.parse(text).map(({ date }) => date))).toEqual([
    [dates[1]],
    [dates[2]],
    [dates[0], dates[3]],
  ]);
});
