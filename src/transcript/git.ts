// The commits and pull requests that a command made.
import type { PullRequest, Run } from '../model/actions.ts';
import { groupBy, sum } from '../util/collections.ts';
import { baseName } from '../util/paths.ts';

export interface Commit {
  hash: string;
  subject: string;
  branch?: string | undefined;
  /** The name of the folder that the command changed to, if it did. */
  folder?: string | undefined;
  /** It took the place of the commit before it, with that one's message or with a new one. */
  amends?: 'same message' | 'new message' | undefined;
}

const COMMITS =
  /\bgit(?:\.exe)?(?: +(?:-[cC] +\S+|--[\w-]+(?:=\S+)?)){0,8} +(?:commit|cherry-pick|revert|rebase +--continue|merge(?=[^;&|\n]{0,300} (?:-m|--no-ff|--continue)\b))(?![\w-])((?:[^;&|\n]|(?<=>)&){0,2000})/g;
const COMMIT_LINE = /^\[(detached HEAD|\S+)(?: \([^)\n]+\))? ([0-9a-f]{7,40})\] (.*)$/gm;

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

/** A command whose quoted text is blanked out, unless that is a script for another shell. */
function withoutQuoted(command: string): string {
  return command
    .replace(/\\\n/g, ' ')
    .replace(
      /(sh -l?c |-Command )?("(?:[^"\\]|\\[^])*"|'[^']*')/g,
      (whole, shell, quoted: string) =>
        shell !== undefined || quoted.startsWith('"$(git ') ? whole : '""',
    );
}

/** A log of the current branch from its tip, one commit to a line. */
const PLAIN_LOG =
  /\bgit(?: -C \S+| --no-pager)* log(?: +(?:--oneline|--decorate|--stat|-n ?\d+|-\d+|HEAD|2>&1))+ *(?:$|[;&|\n)])/;
const MOVES_HEAD = /\bgit(?: -C \S+)? (?:reset|checkout|switch|pull|rebase|merge)\b/;
const GAVE_UP =
  /nothing (?:added )?to commit|no changes added|^CONFLICT|^(?:error|fatal): (?:could not|bad|cherry|revert)|now empty|^Already up to date|^Fast-forward/m;
const COMPLAINS = /^(?![0-9a-f]{7,40} ).*\b(?:error|failed|fatal)\b/im;

/** How many commits are at the top of the log that a command printed last, if that can be told. */
function commitsAtTop(command: string, made: RegExpExecArray[], printed: string): number {
  const lastEnd = sum(made.slice(-1), (match) => match.index + match[0].length);
  const log = PLAIN_LOG.exec(command.slice(lastEnd));
  const between = command.slice(lastEnd, lastEnd + (log?.index ?? 0));
  const hasOneLog = command.split(/\bgit(?: -C \S+)? log\b/).length === 2;
  if (!log || !hasOneLog || MOVES_HEAD.test(between) || GAVE_UP.test(printed)) return 0;
  // Without `&&`, the log is printed even when a hook has refused the commit.
  if (/[;\n]/.test(between) && COMPLAINS.test(printed)) return 0;
  const start = made.findLastIndex(
    (match, at) => at === 0 || MOVES_HEAD.test(command.slice(made[at - 1]?.index, match.index)),
  );
  return sum(made.slice(start), ([whole, flags = '']) => {
    if (/ (?:--abort|--quit|--no-commit|--dry-run)\b/.test(flags)) return 0;
    if (!/(?:cherry-pick|revert)$/.test(whole.slice(0, whole.length - flags.length))) return 1;
    return / -n\b/.test(flags)
      ? 0
      : Math.max(1, flags.match(/ [0-9a-f]{7,40}(?!\S)/g)?.length ?? 0);
  });
}

/** A command that fails at a later step, such as the push, has still made its commit. */
export function commitsOf(run: Run): Commit[] {
  const whole = withoutDocuments(run.command);
  const command = whole.includes('git') ? withoutQuoted(whole) : '';
  const sha = run.recorded?.commit ?? '';
  const isRecorded = /^[0-9a-f]{7,64}$/.test(sha);
  const made = [...command.matchAll(COMMITS)];
  if (!isRecorded && made.length === 0) return [];

  const commits = new Map<string, Commit>();
  for (const [, branch, hash = '', subject = ''] of run.printed.matchAll(COMMIT_LINE))
    commits.set(hash, { hash, subject: subject.trim(), branch });
  if (commits.size === 0) {
    // A quiet commit prints nothing, but a `git log` after it shows it: by the subject that it was
    // given, or, where it took its message from another commit, by its place at the top.
    const logged = Array.from(run.printed.matchAll(LOG_LINE), ([, hash = '', subject = '']) => ({
      hash,
      subject,
    }));
    const reuses = made.some(([, flags = '']) => !/ (?:-\w*[mF]|--message|--file)/.test(flags));
    const atTop = reuses ? commitsAtTop(command, made, run.printed) : 0;
    const isNew = ({ subject }: Commit, at: number) =>
      at < atTop || givesSubject(run.command ?? '', subject);
    const bySubject = groupBy(logged.filter(isNew), ({ subject }) => subject);
    for (const [commit] of [...bySubject.values()].reverse())
      if (commit) commits.set(commit.hash, commit);
  }
  if (isRecorded && ![...commits.keys()].some((hash) => sha.startsWith(hash)))
    commits.set(sha, { hash: sha, subject: '' });

  const folder = /(?:\bcd|\bgit -C) +["']?([^\s;&|"']+)/.exec(whole)?.[1];
  return [...commits.values()].map((commit, at) => {
    // Counted from the end, since an earlier command may have printed nothing.
    const flags = made[at - commits.size + made.length]?.[1] ?? '';
    const isReworded = / (?:-\w*[mFC]|--message|--file)/.test(flags);
    return {
      ...commit,
      ...(folder && { folder: baseName(folder) }),
      ...(flags.includes(' --amend') && { amends: isReworded ? 'new message' : 'same message' }),
    };
  });
}

const mayAgree = (a?: string, b?: string) => a === undefined || b === undefined || a === b;

/** A session's commits in order, each once, less those that an amendment replaced. */
export function withoutAmended<Made extends Commit>(commits: Made[]): Made[] {
  const kept: Made[] = [];
  const hashes = new Set<string>();
  for (const commit of commits) {
    const { hash, subject, branch, folder, amends } = commit;
    if (hashes.has(hash.slice(0, 7))) continue;
    hashes.add(hash.slice(0, 7));
    const at = amends
      ? kept.findLastIndex(
          (earlier) =>
            mayAgree(earlier.branch, branch) &&
            (earlier.subject === subject || mayAgree(earlier.folder, folder)),
        )
      : -1;
    // With the same message and another subject, it amended a commit that this session did not make.
    if (kept[at] && (amends === 'new message' || kept[at].subject === subject)) kept.splice(at, 1);
    kept.push(commit);
  }
  return kept;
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
  const title = /\bgh +pr +create\b.*? (?:--title[ =]|-t )(["'])([^$\n].*?)\1(?!\S)/s.exec(
    command,
  )?.[2];
  return [...found].map(([url, number]) => ({
    number,
    url,
    ...(found.size === 1 && title && { title }),
  }));
}
