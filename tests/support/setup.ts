import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compiledEntry } from '../../scripts/compile.mjs';

export default async function setup(project) {
  await compiledEntry();
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'stemma-tests-')));
  // Some tests run the pipeline in their own process, and none may find this machine's sessions.
  process.env.HOME =
    process.env.USERPROFILE =
    process.env.CLAUDE_CONFIG_DIR =
      mkdtempSync(join(scratch, 'home-'));
  project.provide('scratch', scratch);
  return () => rmSync(scratch, { recursive: true, force: true });
}
