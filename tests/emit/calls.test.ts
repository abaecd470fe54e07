import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { presentCall } from '../../src/emit/calls/present.ts';
import { describeRun, describeTrouble } from '../../src/emit/calls/runs.ts';
import { pathsOf } from '../../src/model/actions.ts';
import type { JsonObject } from '../../src/util/json.ts';
import { action } from '../support/actions.ts';

const view = (...call) => presentCall(action(...call), '/shop');

const text = (label: string, text: string) => ({ type: 'text', label, text });
const prose = (label: string, markdown: string) => ({ type: 'prose', label, markdown });
const fields = (values: Record<string, string>) => ({
  type: 'fields',
  fields: Object.entries(values),
});
const file_path = '/shop/src/cart.ts';
const refusal = {
  text: "The user doesn't want to proceed. Instead, the user said:\nnot yet",
  isError: true,
};

describe('Bash', () => {
  test('shows the command, the other inputs and all of the output', () => {
    const input = { command: 'cd /shop && make', description: 'Build', timeout: 5 };
    const result = { text: 'Exit code 2\n  oops\n', isError: true, structured: { stderr: 'more' } };
    expect(view('Bash', input, result)).toEqual({
      label: 'Bash',
      subject: 'make',
      outcome: 'exit code 2',
      status: 'failed',
      prominent: false,
      blocks: [
        { type: 'code', language: 'bash', text: 'cd /shop && make' },
        fields({ description: 'Build', timeout: '5' }),
        text('Output', 'Exit code 2\n  oops\n'),
        text('Standard error', 'more'),
      ],
    });
  });

  test("a refusal shows the person's reason", () => {
    expect(view('Bash', {}, refusal)).toMatchObject({
      status: 'refused',
      blocks: [text('Reason given', 'not yet')],
    });
  });
});

describe('Read', () => {
  const read = (text: string, structured = {}) => view('Read', { file_path }, { text, structured });

  test('keeps true line numbers, and sets reminders apart', () => {
    const body = '     9→a\n    10→\tb\n\n<system-reminder>\nTake care.\n</system-reminder>\n';
    expect(read(body, { file: { totalLines: 40 } })).toMatchObject({
      subject: 'src/cart.ts',
      outcome: 'lines 9–10 of 40',
      blocks: [
        { type: 'code', text: 'a\n\tb', language: 'ts', firstLine: 9 },
        text('System reminder', 'Take care.'),
      ],
    });
    expect(read('<system-reminder>Old.</system-reminder>\n1\ta').blocks).toMatchObject([
      text('System reminder', 'Old.'),
      { text: 'a', firstLine: 1 },
    ]);
  });

  test('a reminder that the file quotes stays in it', () => {
    const quoted = '<system-reminder>x</system-reminder>';
    expect(read(`1\t${quoted}`).blocks).toMatchObject([{ type: 'code', text: quoted }]);
  });

  test('numbers with a gap stay in the text', () => {
    expect(read('1\ta\n5\tb').blocks).toEqual([text('Result', '1\ta\n5\tb')]);
  });

  test('shows an image', () => {
    const image = { file: 'a.png', width: 2, height: 1 };
    expect(view('Read', { file_path }, { images: [image] }).blocks).toEqual([
      { type: 'image', image },
    ]);
  });

  test('a long path keeps its end in the subject, and is whole in a field', () => {
    const long = `/${'folder/'.repeat(30)}cart.ts`;
    expect(view('Read', { file_path: long })).toMatchObject({
      subject: `…/${'folder/'.repeat(13)}cart.ts`,
      blocks: [fields({ file_path: long })],
    });
  });
});

describe('changes to files', () => {
  const input = { file_path, old_string: 'a', new_string: 'b', replace_all: false };
  const patch = (start: number, lines: string[]) => {
    const length = lines.length - 1;
    return [{ oldStart: start, oldLines: length, newStart: start, newLines: length, lines }];
  };
  const structured = { structuredPatch: patch(4, ['-a', '+b']) };
  const updated = `The file ${file_path} has been updated.`;

  test('the diff stands for the confirmation, but not for what else the result says', () => {
    const echo = " Here's the result of running `cat -n` on a snippet of the edited file:\n  4→b";
    const shown = view('Edit', input, { text: `${updated}${echo}\nLint failed.`, structured });
    expect(shown.outcome).toBe('+1 −1');
    expect(shown.blocks).toEqual([
      { type: 'diff', text: '@@ -4,1 +4,1 @@\n-a\n+b' },
      text('Result', 'Lint failed.'),
    ]);
  });

  test.for([{}, { structuredPatch: 'odd' }, { structuredPatch: [{ lines: [1] }] }])(
    'the input is compared when the structured is %j',
    (structured) => {
      expect(view('Edit', input, { text: updated, structured }).blocks).toEqual([
        { type: 'diff', text: '@@\n-a\n+b' },
      ]);
    },
  );

  test('lines quoted beyond the recorded patch become context', () => {
    const long = { file_path, old_string: 'p\nq\na\nr\ns', new_string: 'p\nq\nb\nr\ns' };
    const structured = { structuredPatch: patch(11, [' q', '-a', '+b', ' r']) };
    expect(view('Edit', long, { structured }).blocks).toEqual([
      { type: 'diff', text: '@@ -10,5 +10,5 @@\n p\n q\n-a\n+b\n r\n s' },
    ]);
  });

  test('text added at the end of a file follows the lines it was anchored to', () => {
    const long = { file_path, old_string: 'p\nq\nr', new_string: 'p\nq\nr\ns' };
    const hunk = { oldStart: 8, oldLines: 2, newStart: 8, newLines: 3, lines: [' q', ' r', '+s'] };
    expect(view('Edit', long, { structured: { structuredPatch: [hunk] } }).blocks).toEqual([
      { type: 'diff', text: '@@ -7,3 +7,4 @@\n p\n q\n r\n+s' },
    ]);
  });

  test('a request that the patch does not account for is shown too', () => {
    const edits = [
      { old_string: 'a', new_string: 'x' },
      { old_string: 'x', new_string: 'b' },
    ];
    expect(view('MultiEdit', { file_path, edits }, { structured }).blocks[1]).toEqual({
      type: 'diff',
      label: 'As requested',
      text: '@@\n-a\n+x\n@@\n-x\n+b',
    });
  });

  test('an amended edit shows both versions', () => {
    const { blocks } = view('Edit', input, { structured: { ...structured, userModified: true } });
    expect(blocks.map((block) => block.label)).toEqual(['Proposed', 'As amended']);
  });

  test('inputs of the wrong type are fields', () => {
    const result = { text: '<tool_use_error>Bad input</tool_use_error>', isError: true };
    expect(view('Edit', { old_string: 1, new_string: 'b' }, result).blocks).toEqual([
      fields({ old_string: '1', new_string: 'b' }),
      text('Error', 'Bad input'),
    ]);
  });

  test('Write and NotebookEdit show what was written', () => {
    const created = { text: `File created successfully at: ${file_path}` };
    expect(view('Write', { file_path, content: 'a\n' }, created)).toMatchObject({
      outcome: '+1 −0',
      blocks: [{ type: 'code', text: 'a\n', language: 'ts', firstLine: 1 }],
    });
    expect(
      view('NotebookEdit', { notebook_path: '/shop/a.ipynb', new_source: 'x' }, {}),
    ).toMatchObject({
      subject: 'a.ipynb',
      outcome: 'cell replaced',
      blocks: [{ text: 'x', language: 'py' }],
    });
  });
});

test('searches list their files', () => {
  expect(
    view('Grep', { pattern: 'tax', path: '/shop/src' }, { text: `Found 1 file\n${file_path}` }),
  ).toMatchObject({
    subject: 'tax in src',
    outcome: '1 file',
    blocks: [{ type: 'fields' }, { type: 'list', items: ['src/cart.ts'] }],
  });
  expect(view('Glob', {}, { text: 'No files found' }).outcome).toBe('nothing found');
  expect(view('Grep', {}, { text: '3:tax' }).blocks).toEqual([text('Result', '3:tax')]);
});

test('web results are links, from the text or the structured', () => {
  const links = [{ title: 'Tax', url: 'https://example.com/tax' }];
  const expected = [{ type: 'links', links }, prose('Summary', 'Rates vary.')];
  expect(
    view('WebSearch', {}, { text: `Links: ${JSON.stringify(links)}\n\nRates vary.` }).blocks,
  ).toEqual(expected);
  expect(
    view('WebSearch', {}, { text: 'Rates vary.', structured: { results: [null, ...links] } })
      .blocks,
  ).toEqual(expected);
  expect(
    view('WebFetch', { url: 'https://example.com/a' }, { structured: { code: 404 } }),
  ).toMatchObject({ subject: 'example.com/a', outcome: 'HTTP 404' });
});

test('to-dos are a checklist', () => {
  const todos = [
    { content: 'Plan', status: 'completed' },
    { content: 'Build', status: 'in_progress', activeForm: 'Building' },
  ];
  expect(
    view('TodoWrite', { todos }, { text: 'Todos have been modified successfully.' }),
  ).toMatchObject({
    subject: 'Build',
    outcome: '1 of 2 done',
    blocks: [
      {
        type: 'checklist',
        items: [
          { text: 'Plan', status: 'done' },
          { text: 'Build', status: 'active' },
        ],
      },
    ],
  });
  expect(view('TodoWrite', { todos: 'odd' }).blocks).toEqual([fields({ todos: 'odd' })]);
  expect(
    view('TaskCreate', { subject: 'Ship' }, { text: 'Task #3 created successfully: Ship' }),
  ).toMatchObject({ outcome: '#3', blocks: [{ type: 'checklist' }] });
});

test('a plan is shown once', () => {
  const plan = '# Add tax\n\nSoon.';
  expect(
    view('ExitPlanMode', { plan }, { text: `User has approved it.\n\n## Approved Plan:\n${plan}` }),
  ).toMatchObject({
    subject: 'Add tax',
    outcome: 'approved',
    prominent: true,
    blocks: [{ type: 'prose', markdown: plan }, text('Result', 'User has approved it.')],
  });
});

test.for([{ answers: { 'Which?': 'A, C' } }, {}])(
  'a question marks its answer, given %j',
  (structured) => {
    const options = ['A', 'B', 'C'].map((label) => ({ label }));
    const questions = [{ question: 'Which?', multiSelect: true, options }];
    const text = `User has answered your questions: "Which?"="A, C". You can now continue with these answers in mind.`;
    expect(view('AskUserQuestion', { questions }, { text, structured }).blocks).toMatchObject([
      {
        type: 'question',
        answer: 'A, C',
        choices: [{ chosen: true }, { chosen: false }, { chosen: true }],
      },
    ]);
  },
);

test('a subagent shows its task and its report', () => {
  const result = { text: 'Two bugs.\nagentId: a1 (for resuming)\n<usage>tool_uses: 2</usage>' };
  expect(view('Agent', { prompt: 'Look.' }, result).blocks).toEqual([
    prose('Task', 'Look.'),
    prose('Report', 'Two bugs.'),
    fields({ agentId: 'a1', tool_uses: '2' }),
  ]);
  expect(view('Task', {}, { text: 'Async agent launched.' }, 'Done.').blocks).toEqual([
    text('Result', 'Async agent launched.'),
    prose('Report', 'Done.'),
  ]);
});

test('a skill shows its instructions', () => {
  expect(
    view('Skill', { skill: 'tidy' }, { text: 'Launching skill: tidy' }, 'Sweep.').blocks,
  ).toEqual([fields({ skill: 'tidy' }), prose('Instructions', 'Sweep.')]);
});

describe('other tools', () => {
  test.for<[string, JsonObject, string, string]>([
    [
      'mcp__tracker-server__create_issue',
      { team: 'Web', title: 'Tax' },
      'tracker: create issue',
      'Tax',
    ],
    ['BashOutput', { bash_id: 'b1' }, 'BashOutput', 'shell b1'],
    ['LS', { path: '/shop/src' }, 'LS', 'src'],
    ['ToolSearch', { query: 'select:A,B' }, 'ToolSearch', 'A, B'],
    ['SendMessage', { to: 'ana', message: 'Go' }, 'SendMessage', 'ana: Go'],
    ['Workflow', { script: "meta = { description: 'Audit' }" }, 'Workflow', 'Audit'],
    ['EnterPlanMode', {}, 'EnterPlanMode', 'Start planning'],
    ['', {}, 'Result', 'Done'],
  ])('names %j', ([tool, input, name, subject]) => {
    expect(view(tool, input, { text: 'Done' })).toMatchObject({ label: name, subject });
  });

  test('JSON is laid out, unless parsing would change it', () => {
    const shown = (text: string) => view('Other', {}, { text }).blocks;
    expect(shown('{"a":1}')).toMatchObject([{ language: 'json', text: '{\n  "a": 1\n}' }]);
    expect(shown('[12345678901234567890]')).toMatchObject([{ text: '[12345678901234567890]' }]);
  });
});

describe('any input and structured', () => {
  const settings = { seed: 7, numRuns: 400 };
  const keys = fc.constantFrom(
    ...`command file_path old_string new_string edits content todos status questions question options label answers plan
    prompt pattern path url query structuredPatch lines gitOperation commit sha pr file results taskId __proto__`.split(
      /\s+/,
    ),
  );
  const { object } = fc.letrec((tie) => ({
    object: fc.dictionary(keys, tie('value'), { maxKeys: 8 }),
    value: fc.oneof(
      { maxDepth: 2 },
      fc.jsonValue({ maxDepth: 1 }),
      fc.string(),
      fc.array(tie('object'), { maxLength: 2 }),
      tie('object'),
    ),
  }));
  const json = object as fc.Arbitrary<JsonObject>;
  const result = fc.record({
    text: fc.string({ unit: 'binary' }),
    isError: fc.boolean(),
    structured: json,
  });

  test('has a view with a one-line subject', () => {
    const tools = fc.constantFrom(
      ...`Agent AskUserQuestion Bash Edit ExitPlanMode Glob Grep MultiEdit NotebookEdit Read Skill TaskCreate TaskUpdate
      TodoWrite WebFetch WebSearch Write Workflow SendMessage constructor`.split(/\s+/),
    );
    fc.assert(
      fc.property(tools, json, result, (tool, input, result) => {
        expect(view(tool, input, result).subject).toMatch(/^.{0,100}$/);
      }),
      settings,
    );
  });

  test("keeps an unknown tool's result", () => {
    fc.assert(
      fc.property(json, result, (input, result) => {
        fc.pre(result.text.trim() !== '');
        expect(view('mcp__a__b', input, result).blocks.at(-1)).toMatchObject({ text: result.text });
      }),
      settings,
    );
  });
});

test('a plan turned down without a reason may have been accepted with the context cleared', () => {
  const bare = { text: "The user doesn't want to proceed with this tool use.", isError: true };
  const plan = { plan: '# Carts' };
  expect(view('ExitPlanMode', plan, bare)).toMatchObject({ status: 'ok', outcome: 'not run here' });
  expect(view('ExitPlanMode', plan, refusal).status).toBe('refused');
  expect(view('Bash', {}, bare).status).toBe('refused');
});

test('a run is summed up by what it did', () => {
  const read = (file_path: string) => action('Read', { file_path }, {});
  const edit = action('Edit', { file_path }, {});
  const run = [
    read('a'),
    read('b'),
    read('a'),
    edit,
    action('Bash', {}, { isError: true }),
    action('Grep', {}, {}),
  ];
  expect(describeRun(run)).toBe('Read 2 files, edited 1, ran 1 command, searched once');
  expect(describeRun([edit, action('Bash', {}, refusal)])).toBe(
    'Edited 1 file, tried 1 other call',
  );
  expect(describeTrouble([...run, action('Bash', {}, refusal)])).toBe('1 failed, 1 refused');
  expect(describeTrouble([edit])).toBeUndefined();
});

test('a change of several files names each, with its moves and deletions', () => {
  const edit = { type: 'replace', replacements: [{ before: 'a', after: 'b' }] };
  const change = {
    ...action('Edit', {}, {}),
    files: [
      { path: '/shop/new.md', edit: { type: 'write', text: 'one\ntwo\n' } },
      { path: '/shop/b.ts', movedFrom: '/shop/a.ts', edit },
      { path: '/shop/old.ts', edit: { type: 'delete' }, original: { text: 'x\ny\n' } },
    ],
  };
  expect(presentCall(change, '/shop')).toMatchObject({
    subject: 'new.md, b.ts, old.ts',
    outcome: '+3 −3',
    blocks: [
      fields({ File: 'new.md' }),
      { type: 'code', text: 'one\ntwo\n' },
      fields({ Moved: 'a.ts → b.ts' }),
      { type: 'diff', text: '@@\n-a\n+b' },
      fields({ Deleted: 'old.ts' }),
    ],
  });
  expect(describeRun([change])).toBe('Edited 3 files');
  expect(pathsOf(change)).toEqual(['/shop/new.md', '/shop/a.ts', '/shop/b.ts', '/shop/old.ts']);
});
