import { expect, test } from 'vitest';
import { reuseSiteFile, writeSiteFile } from '../../../src/pipeline/build/site-writer.ts';
import { readTree, scratch } from '../../support/stemma.ts';

test('writing over a reused file leaves the last site as it was', () => {
  const [last, next] = [{ folder: scratch() }, { folder: scratch() }];
  reuseSiteFile(next, last, writeSiteFile(last, 'notes/a.txt', 'old'));
  expect(readTree(next.folder)).toEqual({ 'notes/a.txt': 'old' });

  writeSiteFile(next, 'notes/a.txt', 'new');
  expect(readTree(next.folder)).toEqual({ 'notes/a.txt': 'new' });
  expect(readTree(last.folder)).toEqual({ 'notes/a.txt': 'old' });
});
