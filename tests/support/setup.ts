import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compiledEntry } from '../../scripts/compile.mjs';

export default async function setup(project) {
  await compiledEntry();
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'stemma-tests-')));
  project.provide('scratch', scratch);
  return () => rmSync(scratch, { recursive: true, force: true });
}
