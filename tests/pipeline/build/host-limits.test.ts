import { expect, test } from 'vitest';
import {
  deviceNameWarnings,
  hostWarnings,
  longPathWarnings,
} from '../../../src/pipeline/build/host-limits.ts';

const files = (folder, amount, bytes = 1) =>
  Array.from({ length: amount }, (_, at) => [`${folder}/${at}.md`, bytes]);
const warningsOf = (...groups) => hostWarnings(new Map(groups.flat()));

test('a site at the limits gets no warning', () => {
  expect(warningsOf(files('sessions', 20_000, 50_000))).toEqual([]);
  expect(warningsOf(files('sessions', 1, 25 * 2 ** 20))).toEqual([]);
});

test('leaving out artefacts is advised only when that is enough', () => {
  const [enough] = warningsOf(files('sessions', 15_000), files('artefacts/id', 10_000));
  expect(enough).toMatch(/25,000 files[^]*"extensions": \[\][^]*"since".*under 80%/);
  const [tooLittle] = warningsOf(files('sessions', 10_000), files('artefacts/id/~plans', 30_000));
  expect(tooLittle).toMatch(/"since".*under 50%/);
  expect(tooLittle).not.toContain('extensions');
});

test('a heavy site and a heavy file each get their own warning', () => {
  const [site, file] = warningsOf(files('files', 50, 20e6), files('sessions', 1, 100e6));
  expect(site).toMatch(/1\.1 GB.*GitHub Pages[^]*"since"/);
  expect(file).toMatch(/1 file over 25 MiB[^]*sessions\/0\.md \(100\.0 MB\)[^]*"exclude"/);
});

test("a path past Windows' length is named, there alone", () => {
  const site = (length) => new Map([['a'.repeat(length), 1]]);
  expect(longPathWarnings('C:\\dist', site(251))).toEqual([]);
  expect(longPathWarnings('/srv/dist', site(400))).toEqual([]);
  expect(longPathWarnings('C:\\dist', site(252))).toEqual([
    expect.stringMatching(/has 1 path over 259 characters.* is 1 over:\n {2}a{252}\nGive --out/),
  ]);
});

test('a note whose address is the name of a device is named on Windows', () => {
  const site = new Map(['con', 'cons'].map((slug) => [`notes/${slug}/index.html`, 1]));
  expect(deviceNameWarnings('/srv/dist', site)).toEqual([]);
  expect(deviceNameWarnings('C:\\dist', site)).toEqual([
    expect.stringMatching(/^notes\/con\/index.html has the name of a device/),
  ]);
});
