import type { Summary } from '../archive/summary.ts';
import { CLAUDE_CODE } from '../sources/claude-code/layout.ts';
import { isUuid } from '../util/ids.ts';

/** One word to a POSIX shell. A leading `~/` stays outside the quotes, where it still expands. */
export function quotePath(path: string): string {
  const [, home = '', rest = ''] = /^(~(?:\/|$))?(.*)$/s.exec(path) ?? [];
  const word = /^[\w./:+-]*$/.test(rest) ? rest : `'${rest.replaceAll("'", "'\\''")}'`;
  return (home || (rest.startsWith('-') ? './' : '')) + word;
}

/** The commands that take a session up again, where there are any that would work. */
export function resumeCommands(
  session: Pick<Summary, 'id' | 'directory' | 'source' | 'lacksMain'>,
): { resume: string; fork: string } | undefined {
  if (session.source !== CLAUDE_CODE || session.lacksMain) return undefined;
  // Any other id is a stand-in for a file that was renamed.
  if (!isUuid(session.id)) return undefined;
  const enter =
    session.directory === null
      ? ''
      : `cd ${quotePath(session.directory.replace(/^[A-Z]:$/, '$&/'))} && `;
  const resume = `${enter}claude --resume ${session.id}`;
  return { resume, fork: `${resume} --fork-session` };
}
