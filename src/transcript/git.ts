// The commits and pull requests that a command made.
import type { PullRequest, Run } from '../model/actions.ts';

interface Commit {
  hash: string;
  subject: string;
}

const COMMITS =
  /(?:^|[;&|(\n]|\b(?:then|do|env|rtk|exec|time) )[ \t]*(?:\w+=(?:"[^"\n]*"|'[^'\n]*'|[^\s;&|]*) +){0,8}(?:[\w./-]*\/)?git(?: +(?:-[cC] +(?:"[^"\n]*"|'[^'\n]*'|[^\s"'])+|--[\w-]+(?:=\S+)?)){0,8} +(?:commit|cherry-pick|revert|(?:merge|rebase) +--continue)(?![\w-])/;

const COMMIT_LINE = /^\[(?:detached HEAD|\S+)(?: \([^)\n]+\))? ([0-9a-f]{7,40})\] (.*)$/gm;

const LOG_LINE = /^([0-9a-f]{7,40}) (?:\(HEAD[^)\n]*\) )?(.+)$/gm;

/** Whether a command has `subject` as a whole line of a message, quoted or in a here-document. */
function givesSubject(command: string, subject: string): boolean {
  const around = ['""', "''", '"\n', "'\n", '\n\n'];
  return around.some((marks) => command.includes(marks.charAt(0) + subject + marks.charAt(1)));
}

/** A command without its here-documents, which may be scripts or notes that only mention git. */
function withoutDocuments(command = ''): string {
  let end: string | undefined;
  const lines = command.split('\n').filter((line) => {
    const isCommand = end === undefined;
    if (isCommand) end = /(?<!<)<<-? *['"]?([A-Za-z_]\w*)/.exec(line)?.[1];
    else if (line.trim() === end) end = undefined;
    return isCommand;
  });
  return lines.join('\n');
}

/** A command that fails at a later step, such as the push, has still made its commit. */
export function commitsOf(run: Run): Commit[] {
  const command = withoutDocuments(run.command);
  const sha = run.recorded?.commit ?? '';
  const isRecorded = /^[0-9a-f]{7,64}$/.test(sha);
  if (!isRecorded && !(command.includes('git') && COMMITS.test(command))) return [];

  const subjects = new Map<string, string>();
  for (const [, hash = '', subject = ''] of run.printed.matchAll(COMMIT_LINE))
    subjects.set(hash, subject.trim());
  // A quiet commit prints nothing, but a `git log` after it shows the subject that it was given.
  const logged = subjects.size > 0 ? [] : run.printed.matchAll(LOG_LINE);
  for (const [, hash = '', subject = ''] of logged) {
    const isNew = ![...subjects.values()].includes(subject);
    if (isNew && givesSubject(run.command ?? '', subject)) subjects.set(hash, subject);
  }
  const isPrinted = [...subjects.keys()].some((hash) => sha.startsWith(hash));
  if (isRecorded && !isPrinted) subjects.set(sha, '');
  return [...subjects].map(([hash, subject]) => ({ hash, subject }));
}

const CREATES_PULL_REQUEST = /(?:^|[;&|(\n])[ \t]*(?:\w+=[^\s;&|]* +){0,8}gh +pr +create(?![\w-])/;

const PULL_REQUEST_LINE =
  /(?<!already exists:\n)^https:\/\/[^\s/]+\/[^\s/]+\/[^\s/]+\/pull\/(\d+)$/gm;

export function pullRequestsOf(run: Run): PullRequest[] {
  const found = new Map<string, number>();
  const recorded = run.recorded?.pullRequest;
  if (recorded && /^https?:\/\//.test(recorded.url)) found.set(recorded.url, recorded.number);

  const command = withoutDocuments(run.command);
  if (command.includes('create') && CREATES_PULL_REQUEST.test(command)) {
    for (const [printed, digits] of run.printed.matchAll(PULL_REQUEST_LINE))
      found.set(printed, Number(digits));
  }
  return [...found].map(([url, number]) => ({ number, url }));
}
