import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dryRun } from '../../src/pipeline/ingest/dry-run.ts';
import { ingest } from '../../src/pipeline/ingest/ingest.ts';
import { openRoot, readBack, writeFiles } from '../support/ingest.ts';
import { Session } from '../support/sessions.ts';
import { scratch } from '../support/stemma.ts';

const session = new Session('kiln');
session.turn('Is it hot?', 'Very.');
const { records } = session;

test.for([
  ['an array over many lines', JSON.stringify(records, null, 2)],
  ['an array on one line', `\ufeff${JSON.stringify(records)}\n`],
  ['an array with a record a line', `[${session.jsonl.trim().replaceAll('\n', ',\n')}]`],
  ['records over many lines', records.map((one) => JSON.stringify(one, null, 2)).join('\n')],
])('a session file that is %s is read', async ([, text]) => {
  const { told, warnings } = await readBack(text);
  expect([told, warnings]).toEqual([['prompt: Is it hot?', 'reply: Very.'], []]);
});

test('a damaged first line that starts like an array costs only that line', async () => {
  const { told, warnings } = await readBack(`[{"cut\n${session.jsonl}`);
  expect([told.length, warnings]).toEqual([2, [expect.stringContaining(':1: skipped')]]);
});

test.for([
  ['empty.jsonl', '', []],
  ['prose.jsonl', 'Dear Ben\n', [expect.stringContaining('damaged line')]],
  ['session.json', JSON.stringify(records), [expect.stringContaining('only from a .jsonl file')]],
])('a dry run refuses %s, as an ingestion does', async ([name, text, expected]) => {
  const sources = [join(writeFiles({ [name]: text }), name)];
  for (const command of [dryRun, ingest]) {
    const { run, warnings } = await openRoot(scratch());
    await expect(async () => command(run, { sources, author: 'Ana' })).rejects.toThrow(
      'holds no conversation',
    );
    expect(warnings).toEqual(expected);
  }
});
