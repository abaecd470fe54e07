import { describe, expect, test } from 'vitest';
import { workOf } from '../../../src/archive/work.ts';
import { changesMade, planOf } from '../../../src/model/actions.ts';
import { linesChanged } from '../../../src/model/hunks.ts';
import type { ToolCall } from '../../../src/model/transcript.ts';
import { commitsOf, pullRequestsOf, withoutAmended } from '../../../src/transcript/git.ts';
import type { JsonObject } from '../../../src/util/json.ts';
import { action } from '../../support/actions.ts';

const changesOf = (made) =>
  changesMade(made).map((file) => ({ path: file.path, ...linesChanged(file) }));
const reportOf = ({ output }) => output.find(({ label }) => label === 'Report')?.markdown;
const bash = (command: string, text: string, more: object = {}) =>
  action('Bash', { command }, { text, ...more });

test.for<[string, object | undefined]>([
  ['unanswered', undefined],
  ['ok', { text: 'done' }],
  ['ok', { text: "The user doesn't want to be quoted" }],
  ['failed', { text: 'Exit code 1\nPermission denied', isError: true }],
  ['refused', { text: "The user doesn't want to proceed.", isError: true }],
  ['refused', { text: 'Permission to use Bash has been denied.', isError: true }],
  ['interrupted', { text: '[Request interrupted by user for tool use]', isError: true }],
  ['interrupted', { structured: { interrupted: true } }],
])('a call is %s given %j', ([status, result]) => {
  expect(action('Bash', {}, result).status).toBe(status);
});

describe('files', () => {
  const path = '/shop/cart.ts';
  const edit = { file_path: path, old_string: 'a\nb', new_string: 'a\nc\nd' };
  const hunk = { oldStart: 1, oldLines: 2, newStart: 1, newLines: 1, lines: ['-a', '--b', '+c'] };
  const write = { file_path: path, content: 'a\nb\n' };

  test.for<[string, JsonObject, JsonObject, number, number]>([
    ['Edit', edit, { structuredPatch: [hunk] }, 1, 2],
    ['Edit', edit, {}, 2, 1],
    ['Edit', edit, { structuredPatch: [hunk, { lines: 7 }] }, 2, 1],
    ['Edit', { ...edit, old_string: 'a', new_string: 'a\n' }, {}, 1, 0],
    ['MultiEdit', { file_path: path, edits: [edit, edit] }, {}, 4, 2],
    ['Write', write, { type: 'create', structuredPatch: [] }, 2, 0],
    ['Write', write, { type: 'update', originalFile: 'a\nb\n' }, 0, 0],
    ['Write', write, { userModified: true, content: 'one\n' }, 1, 0],
    ['NotebookEdit', { notebook_path: path, new_source: 'x = 1' }, {}, 1, 0],
  ])('counts the lines of %s, case %#', ([name, input, structured, added, removed]) => {
    expect(changesOf(action(name, input, { structured }))).toEqual([{ path, added, removed }]);
  });

  test('only a successful edit changes a file', () => {
    expect(changesOf(action('Edit', edit))).toEqual([]);
    expect(changesOf(action('Edit', edit, { isError: true }))).toEqual([]);
    expect(changesOf(action('Read', edit, {}))).toEqual([]);
  });

  test('texts too different to compare are replaced whole', () => {
    const lines = (word: string) => Array.from({ length: 20_000 }, (_, n) => word + n).join('\n');
    const input = { file_path: path, old_string: lines('a'), new_string: lines('b') };
    expect(changesOf(action('Edit', input, {}))).toEqual([
      { path, added: 20_000, removed: 20_000 },
    ]);
  });

  test('only file tools count as having read a file', () => {
    const filesRead = (name: string, input: JsonObject) => {
      const call = { kind: 'call', name, action: action(name, input, {}) } as ToolCall;
      const addresses = new Map([[call, { session: 'a', page: 1, anchor: 'm-a' }]]);
      return workOf([call], addresses, [], null).files.map((file) => file.path);
    };
    expect(filesRead('Read', { file_path: path })).toEqual([path]);
    expect(filesRead('Read', { file_path: 3 })).toEqual([]);
    expect(filesRead('mcp__drive__get', { file_path: path })).toEqual([]);
  });
});

describe('commits', () => {
  const printed = '[main abc1234] Add a cart\n 1 file changed';
  const commit = { hash: 'abc1234', subject: 'Add a cart', branch: 'main' };

  test.for([
    'git commit -m x',
    'if ($?) { git.exe commit -m x }',
    'timeout 60 git commit',
    'bash -c "git commit -m x"',
    'git add . && git -C "my shop" -c user.name="A B" commit -m x',
    "git commit -F - <<'EOF'\nAdd a cart\nEOF",
    'GIT_EDITOR=true git rebase --continue',
    'git cherry-pick topic',
  ])('%j commits', (command) => {
    expect(commitsOf(bash(command, printed))).toMatchObject([commit]);
  });

  test.for([
    'cat build.log',
    'git log --grep commit',
    'grep -A1 "git commit" build.log',
    "cat >notes <<'EOF'\ngit commit -m x\nEOF\ncat build.log",
  ])('%j only prints one', (command) => {
    expect(commitsOf(bash(command, printed))).toEqual([]);
  });

  test.for(['main (root-commit)', 'detached HEAD'])('reads a commit on %s', (branch) => {
    expect(commitsOf(bash('git commit', `[${branch} abc1234] Add a cart`))).toEqual([
      { ...commit, branch: branch.replace(/ \(.*/, '') },
    ]);
  });

  const log = 'ccc3333 Third\nbbb2222 Second\naaa1111 First';
  test.for([
    ['git cherry-pick 9f9f9f9 | tail -1 && git log --oneline -3', log, ['ccc3333']],
    [
      'git cherry-pick -x 9f9f9f9 8e8e8e8 >/dev/null; git log --oneline',
      log,
      ['bbb2222', 'ccc3333'],
    ],
    [
      'git commit -q -C 9f9f9f9\ngit commit -qm "Third"\ngit log --oneline -3',
      log,
      ['bbb2222', 'ccc3333'],
    ],
    [
      'git commit -qC 9f9f9f9; git reset --soft HEAD~; git commit -qC 8e8e8e8; git log --oneline',
      log,
      ['ccc3333'],
    ],
    ['git commit -q -C 9f9f9f9; git log --oneline', `nothing to commit\n${log}`, []],
    ['git cherry-pick -n 9f9f9f9; git log --oneline', log, []],
    ['git cherry-pick --abort; git log --oneline', log, []],
    ['git commit -q -C 9f9f9f9; git log --oneline main', log, []],
    ['git commit -q -C 9f9f9f9; git checkout main; git log --oneline', log, []],
    ['git log --oneline; git commit -q -C 9f9f9f9', log, []],
    ['git commit -q --amend --no-edit; git log --oneline', `hook failed\n${log}`, []],
    ['git merge --no-ff cart && git log --oneline -1', 'def5678 Merge', ['def5678']],
  ])('a log shows the quiet commits of %j', ([command, printed, hashes]) => {
    expect(commitsOf(bash(command, printed)).map(({ hash }) => hash)).toEqual(hashes);
  });

  test('PowerShell commits too', () => {
    const made = action(
      'PowerShell',
      { command: 'git add .; & git commit -m x' },
      { text: printed },
    );
    expect(commitsOf(made)).toEqual([commit]);
  });

  test.for([
    ['--amend --no-edit', '[main def5678] Add a cart', ['def5678']],
    ['--amend -m "Add a basket"', '[main def5678] Add a basket', ['def5678']],
    ['--amend --no-edit', '[main def5678] A commit made by hand', ['abc1234', 'def5678']],
    ['-m "Explain --amend"', '[main def5678] Explain --amend', ['abc1234', 'def5678']],
    ['-m "A; b" \\\n --amend', '[main def5678] A; b', ['def5678']],
    [
      '--amend && git commit -m y',
      '[main def5678] Add a cart\n[main 9999999] y',
      ['def5678', '9999999'],
    ],
    ['--amend -m "Fix"', '[topic def5678] Fix', ['abc1234', 'def5678']],
    ['-m "Add a cart"', '[main def5678] Add a cart', ['abc1234', 'def5678']],
  ])('git commit %s, printing %j, leaves %j', ([flags, then, hashes]) => {
    const runs = [bash('git commit -m x', printed), bash(`git commit ${flags}`, then)];
    expect(withoutAmended(runs.flatMap(commitsOf)).map(({ hash }) => hash)).toEqual(hashes);
  });

  test("an amendment in another folder leaves the first folder's commit", () => {
    const runs = [
      bash('cd a && git commit -m x', printed),
      bash('cd ../b && git commit --amend -m y', '[main def5678] y'),
    ];
    expect(withoutAmended(runs.flatMap(commitsOf))).toHaveLength(2);
  });

  test('a commit stands when the push after it fails', () => {
    const failed = bash('git commit && git push', `Exit code 1\n${printed}`, { isError: true });
    expect(commitsOf(failed)).toEqual([commit]);
  });

  test('a recorded commit counts once, printed or not', () => {
    const structured = { gitOperation: { commit: { sha: 'abc1234' } } };
    expect(commitsOf(bash('./ship', printed, { structured }))).toEqual([commit]);
    expect(commitsOf(bash('git commit -q', '', { structured }))).toEqual([
      { hash: 'abc1234', subject: '' },
    ]);
  });
});

test('a pull request counts only where it was created', () => {
  const url = 'https://github.com/acme/shop/pull/7';
  const recorded = (action: string) => ({
    structured: { gitOperation: { pr: { number: 7, url, action } } },
  });
  expect(pullRequestsOf(bash('git push && gh pr create', url))).toEqual([{ number: 7, url }]);
  expect(pullRequestsOf(bash('gh pr create', url, recorded('created')))).toHaveLength(1);
  expect(pullRequestsOf(bash('./ship', '', recorded('created')))).toEqual([{ number: 7, url }]);
  expect(pullRequestsOf(bash('gh pr edit', url, recorded('edited')))).toEqual([]);
  expect(pullRequestsOf(bash('gh pr create', `one already exists:\n${url}`))).toEqual([]);
});

describe("a subagent's report", () => {
  const trailer = '\nagentId: a1 (for resuming)\n<usage>tool_uses: 2\nduration_ms: 9</usage>';
  const handBack = '[Subagent hand-back] Words. The report follows:\n  - Two\n\n    - bugs';

  test.for([
    ['Two bugs.', 'Two bugs.'],
    [`Two bugs.${trailer}`, 'Two bugs.'],
    [handBack + trailer, '- Two\n\n  - bugs'],
    [`A note.\n${handBack}`, '- Two\n\n  - bugs'],
    ['agentId: a1\nis a field.', 'agentId: a1\nis a field.'],
  ])('is found in %j', ([text, report]) => {
    expect(reportOf(action('Agent', {}, { text }))).toBe(report);
  });

  test('comes later from the background, and never from a failure', () => {
    const launched = { text: 'Started', structured: { status: 'async_launched' } };
    expect(reportOf(action('Task', {}, launched))).toBeUndefined();
    expect(reportOf(action('Task', {}, launched, 'Two bugs.'))).toBe('Two bugs.');
    expect(reportOf(action('Task', {}, { text: 'No', isError: true }))).toBeUndefined();
  });
});

test('a plan is the approved one where there is one', () => {
  expect(planOf(action('exit_plan_mode', { plan: 'A' }))).toBe('A');
  expect(planOf(action('ExitPlanMode', { plan: 'A' }, { structured: { plan: 'B' } }))).toBe('B');
  expect(planOf(action('ExitPlanMode', {}, { text: 'Yes\n## Approved Plan:\nC' }))).toBe('C');
  expect(planOf(action('Bash', { plan: 'A' }))).toBeUndefined();
});
