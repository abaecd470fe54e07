import { spawnSync } from 'node:child_process';
import type { Workspace } from '../workspace.ts';

function gitUserName(root: string): string {
  const git = spawnSync('git', ['config', 'user.name'], { cwd: root, encoding: 'utf8' });
  return git.status === 0 ? git.stdout : '';
}

/** Whom new sessions are credited to. It is published, so it is redacted like the rest. */
export async function authorOf(
  { root, config }: Workspace,
  given: string | undefined,
): Promise<string> {
  const { Redactor } = await import('../../redact/redactor.ts');
  const name = (given ?? config.author ?? gitUserName(root)).trim();
  const [redacted] = await new Redactor(config.redact).texts([name]);
  return name && redacted ? redacted : 'Anonymous';
}
