import { describe, expect, test } from 'vitest';
import { fileChangeOf, filePathOf } from '../../../src/transcript/calls/files.ts';
import { commitsOf, pullRequestsOf } from '../../../src/transcript/calls/git.ts';
import { handBackOf, splitHandBack } from '../../../src/transcript/calls/hand-back.ts';
import { planOf } from '../../../src/transcript/calls/plan.ts';
import { statusOf } from '../../../src/transcript/calls/status.ts';
import type { ToolCall, ToolResult } from '../../../src/transcript/types.ts';
import type { JsonObject } from '../../../src/util/json.ts';

function call(name: string, input: JsonObject, result?: Partial<ToolResult>): ToolCall {
  return {
    kind: 'call',
    uuid: 'a1',
    anchor: 'm-a1',
    line: 0,
    time: undefined,
    speaker: undefined,
    id: 't1',
    name,
    input,
    agents: [],
    result: result && {
      uuid: 'r1',
      text: '',
      images: [],
      otherBlocks: [],
      isError: false,
      twin: {},
      ...result,
    },
  };
}

const bash = (command: string, text: string, more: Partial<ToolResult> = {}) =>
  call('Bash', { command }, { text, ...more });

test.for<[string, Partial<ToolResult> | undefined]>([
  ['unanswered', undefined],
  ['ok', { text: 'done' }],
  ['ok', { text: "The user doesn't want to be quoted" }],
  ['failed', { text: 'Exit code 1\nPermission denied', isError: true }],
  ['refused', { text: "The user doesn't want to proceed.", isError: true }],
  ['refused', { text: 'Permission to use Bash has been denied.', isError: true }],
  ['interrupted', { text: '[Request interrupted by user for tool use]', isError: true }],
  ['interrupted', { twin: { interrupted: true } }],
])('a call is %s given %j', ([status, result]) => {
  expect(statusOf(call('Bash', {}, result))).toBe(status);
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
  ])('counts the lines of %s, case %#', ([name, input, twin, added, removed]) => {
    expect(fileChangeOf(call(name, input, { twin }))).toEqual({ path, added, removed });
  });

  test('only a successful edit changes a file', () => {
    expect(fileChangeOf(call('Edit', edit))).toBeUndefined();
    expect(fileChangeOf(call('Edit', edit, { isError: true }))).toBeUndefined();
    expect(fileChangeOf(call('Read', edit, {}))).toBeUndefined();
  });

  test('texts too different to compare are replaced whole', () => {
    const lines = (word: string) => Array.from({ length: 20_000 }, (_, n) => word + n).join('\n');
    const input = { file_path: path, old_string: lines('a'), new_string: lines('b') };
    expect(fileChangeOf(call('Edit', input, {}))).toEqual({ path, added: 20_000, removed: 20_000 });
  });

  test('only file tools have a path', () => {
    expect(filePathOf(call('Read', { file_path: path }))).toBe(path);
    expect(filePathOf(call('Read', { file_path: 3 }))).toBeUndefined();
    expect(filePathOf(call('mcp__drive__get', { file_path: path }))).toBeUndefined();
  });
});

describe('commits', () => {
  const printed = '[main abc1234] Add a cart\n 1 file changed';
  const commit = { hash: 'abc1234', subject: 'Add a cart' };

  test.for([
    'git commit -m x',
    'git add . && git -C "my shop" -c user.name="A B" commit -m x',
    "git commit -F - <<'EOF'\nAdd a cart\nEOF",
    'GIT_EDITOR=true git rebase --continue',
    'git cherry-pick topic',
  ])('%j commits', (command) => {
    expect(commitsOf(bash(command, printed))).toEqual([commit]);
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
    expect(commitsOf(bash('git commit', `[${branch} abc1234] Add a cart`))).toEqual([commit]);
  });

  test('a commit stands when the push after it fails', () => {
    const failed = bash('git commit && git push', `Exit code 1\n${printed}`, { isError: true });
    expect(commitsOf(failed)).toEqual([commit]);
  });

  test('a recorded commit counts once, printed or not', () => {
    const twin = { gitOperation: { commit: { sha: 'abc1234' } } };
    expect(commitsOf(bash('./ship', printed, { twin }))).toEqual([commit]);
    expect(commitsOf(bash('git commit -q', '', { twin }))).toEqual([{ ...commit, subject: '' }]);
  });
});

test('a pull request counts only where it was created', () => {
  const url = 'https://github.com/acme/shop/pull/7';
  const recorded = (action: string) => ({
    twin: { gitOperation: { pr: { number: 7, url, action } } },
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
    expect(splitHandBack(handBackOf(call('Agent', {}, { text }))).report).toBe(report);
  });

  test('comes later from the background, and never from a failure', () => {
    const launched = call('Task', {}, { text: 'Started', twin: { status: 'async_launched' } });
    expect(handBackOf(launched)).toBeUndefined();
    expect(handBackOf({ ...launched, followUp: 'Two bugs.' })).toBe('Two bugs.');
    expect(handBackOf(call('Task', {}, { text: 'No', isError: true }))).toBeUndefined();
  });
});

test('a plan is the approved one where there is one', () => {
  expect(planOf(call('exit_plan_mode', { plan: 'A' }))).toBe('A');
  expect(planOf(call('ExitPlanMode', { plan: 'A' }, { twin: { plan: 'B' } }))).toBe('B');
  expect(planOf(call('ExitPlanMode', {}, { text: 'Yes\n## Approved Plan:\nC' }))).toBe('C');
  expect(planOf(call('Bash', { plan: 'A' }))).toBeUndefined();
});
