import { expect, test } from 'vitest';
import { withdrawFrom } from '../../support/faults.ts';
import { ingested, spilledTo, writeFiles } from '../../support/ingest.ts';
import { Session, writeSource } from '../../support/sessions.ts';

test("withdrawing a session lists a child's results that repeat its own prompts, and no others", async () => {
  const [inherited, own] = ['Plan the firing for Friday', 'Ask "Quince Ltd"\nabout the glaze'];
  const elder = new Session('elder');
  elder.turn(inherited, 'Planned.');
  const middle = elder.fork('middle');
  middle.user(own);
  middle.tool('Bash', { command: 'git status --short' }, 'nothing to commit');
  middle.assistant('Let me run the tests.');
  const child = middle.fork('child');
  child.turn('What was asked so far?', 'Let me run the tests.');
  const resultOf = (command, output) => {
    child.tool('Bash', { command }, output);
    return `${child.id}#${child.leaf}`;
  };
  resultOf('git status --short', `nothing to commit. ${inherited}`);
  const repeating = [
    resultOf('history --json', JSON.stringify({ last_prompt: own })),
    resultOf('history --all', spilledTo('/x/tool-results/all.txt')),
  ];
  const source = writeFiles({ [`${child.id}/tool-results/all.txt`]: `Earlier: ${own}` });
  const { root } = await ingested(writeSource([elder, middle, child], source));

  expect((await withdrawFrom(root, middle.id)).quoting).toEqual(repeating);
});
