import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compiledEntry } from '../../scripts/compile.mjs';

const OTHER_AGENTS = [
  'CODEX_HOME',
  'COPILOT_HOME',
  'GEMINI_CLI_HOME',
  'OPENCODE_DB',
  'PI_CODING_AGENT_DIR',
  'XDG_DATA_HOME',
];

export default async function setup(project) {
  await compiledEntry();
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'stemma-tests-')));
  // Some tests run the pipeline in their own process, and none may find this machine's sessions.
  process.env.HOME =
    process.env.USERPROFILE =
    process.env.CLAUDE_CONFIG_DIR =
      mkdtempSync(join(scratch, 'home-'));
  for (const name of OTHER_AGENTS) Reflect.deleteProperty(process.env, name);
  project.provide('scratch', scratch);
  return () => rmSync(scratch, { recursive: true, force: true });
}
