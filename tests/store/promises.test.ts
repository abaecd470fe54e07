// To try another archive, name it in STEMMA_ARCHIVE, and a checkout of the release in STEMMA_RELEASE.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyOf } from '../support/faults.ts';
import { checkout, readTree } from '../support/stemma.ts';
import { surfaceOf } from '../support/surface.ts';

const FIXTURE = join(checkout, 'tests/fixtures/release-1');
const { STEMMA_ARCHIVE: archive = join(FIXTURE, 'archive'), STEMMA_RELEASE } = process.env;
const QUERY = 'check';

test(
  "the first release's archive opens unchanged, and offers all that it did",
  { timeout: 600_000 },
  async () => {
    const promised = STEMMA_RELEASE
      ? await surfaceOf(STEMMA_RELEASE, copyOf(archive), QUERY)
      : readFileSync(join(FIXTURE, 'promised.txt'), 'utf8').trimEnd().split('\n');
    const root = copyOf(archive);
    const offered = new Set(await surfaceOf(checkout, root, QUERY));
    expect(promised.filter((line) => !offered.has(line))).toEqual([]);
    for (const folder of ['content/transcripts', 'content/notes'])
      expect(readTree(join(root, folder))).toEqual(readTree(join(archive, folder)));
  },
);
