// The public samples of other formats, which are not part of the project.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { filesBelow } from '../../src/util/files.ts';
import { ingested } from '../support/ingest.ts';
import { build, checkout, scratch } from '../support/stemma.ts';

const corpus = resolve(checkout, process.env.STEMMA_CORPUS ?? '../shared/corpus');
const isAbsent = !existsSync(join(corpus, 'other-formats.tar.xz'));
if (isAbsent)
  process.stderr.write(`Skipped: there are no samples of other formats in ${corpus}.\n`);

function unpack(name) {
  const folder = scratch();
  execFileSync('tar', ['-xJf', join(corpus, `${name}.tar.xz`), '-C', folder]);
  return folder;
}

describe.skipIf(isAbsent)('the samples of other formats', () => {
  let sample;
  beforeAll(() => {
    const folder = unpack('other-formats');
    sample = (name) =>
      join(
        folder,
        filesBelow(folder).find((file) => file.endsWith(name)),
      );
  });

  test.for([
    ['claude-bakery-chat.json', 2, undefined],
    ['sample_test_case.json', 1, undefined],
    ['print-mode-with-subagent.jsonl', 0, 60],
    ['streaming-turn.json', 0, 26],
    ['tool-turn.json', 0, 111],
  ])('%s alone builds as one session', async ([name, prompts, output]) => {
    const { catalogue, read } = await build(['--source', sample(name)]);
    expect(catalogue.sessions).toMatchObject([{ prompts }]);
    const [{ url, title, usage }] = catalogue.sessions;
    expect(usage?.output).toBe(output);
    expect(title).not.toMatch(/^Session /);
    expect(read(url)).toContain('class="reply');
    expect(read(url)).not.toContain('--resume');
  });

  test('a printed log leaves no trace beside its session file, in either order', async () => {
    const [saved, printed] = [unpack('fork-family'), sample('print-mode-with-subagent.jsonl')];
    const alone = await ingested(saved);
    const expected = alone.stored();
    expect((await ingested(printed, alone.root)).stored()).toEqual(expected);
    expect((await ingested(saved, (await ingested(printed)).root)).stored()).toEqual(expected);
  });
});
