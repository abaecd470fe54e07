import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { buildSearchIndex } from '../../src/search/pagefind/indexer.ts';
import { searchRecords } from '../../src/search/records.ts';
import { StemmaError } from '../../src/util/errors.ts';
import { writeFiles } from '../support/ingest.ts';

const ENTRY = expect.objectContaining({ path: 'pagefind-entry.json' });

function index() {
  const passages = [{ href: '/orchard/', label: 'Ana', text: 'Plant the orchard' }];
  const records = searchRecords({ subject: { href: '/orchard/', title: 'Orchard' }, passages }, {});
  const folder = writeFiles({ 'records.json': JSON.stringify(records) });
  return buildSearchIndex({ files: [join(folder, 'records.json')], maxFragments: 1 });
}

/** Kills the next process that this one starts, just after or just before its nth message. */
function killNextChild(nth, isBefore) {
  const onChild = ({ process: child }) => {
    unsubscribe('child_process', onChild);
    child.once('spawn', () => {
      const write = child.stdin.write.bind(child.stdin);
      let sent = 1;
      child.stdin.write = (...args) => {
        if (++sent !== nth) return write(...args);
        if (isBefore) return child.once('exit', () => write(...args)).kill('SIGKILL');
        child.kill('SIGSTOP');
        write(...args);
        return child.kill('SIGKILL');
      };
    });
  };
  subscribe('child_process', onChild);
  onTestFinished(() => void unsubscribe('child_process', onChild));
}

test.for([
  ['as it takes a record', 2, false],
  ['as it makes the index', 3, false],
  ['between two messages', 3, true],
])('an indexer that is killed %s is reported', { timeout: 10_000 }, async ([, nth, isBefore]) => {
  // Pagefind's client logs a failed write.
  const log = vi.spyOn(console, 'error').mockReturnValue(undefined);
  onTestFinished(() => log.mockRestore());
  killNextChild(nth, isBefore);
  const error = await index().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(StemmaError);
  expect(error.message).toContain('Pagefind stopped');
  expect(await index()).toContainEqual(ENTRY);
});

test('no records make an empty index', async () => {
  expect(await buildSearchIndex({ files: [], maxFragments: 1 })).toContainEqual(ENTRY);
});
