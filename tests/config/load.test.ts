import { expect, test } from 'vitest';
import { openRoot, writeFiles } from '../support/ingest.ts';

const open = (text) => openRoot(writeFiles({ 'stemma.config.json': text }));

test.for([
  ['{"exclude":{"ids":["a"]},\n"exclude":{"tags":["b"]}}', ':2 repeats the key "exclude".'],
  ['{"redact":{"words":["a"],"w\\u006frds":[]}}', ':1 repeats the key "redact.words".'],
  ['{"sources":[{"a":1},{"a":1,"a":2}]}', ':1 repeats the key "sources.1.a".'],
  ['{\n"title": "Orchard",\n"author": Ana\n}', ':3 is not valid JSON.'],
])('%j is refused', async ([text, fault]) => {
  await expect(open(text)).rejects.toThrow(`stemma.config.json${fault}`);
});

test('one key may be in two objects', async () => {
  const { run, warnings } = await open(
    '{"include":{"directories":["/a"]},"exclude":{"directories":["/a/b"]}}',
  );
  expect(run.workspace.config.exclude.directories).toEqual(['/a/b']);
  expect(warnings).toEqual([]);
});

test('an empty config is a warning, and an absent one is not', async () => {
  for (const text of ['', '\ufeff \n'])
    expect((await open(text)).warnings).toEqual([expect.stringContaining('.json is empty')]);
  expect((await openRoot(writeFiles({}))).warnings).toEqual([]);
});

test.for([
  ['{\n"title":\u00a0"Orchard"\n}', ':2 is', 'no-break space'],
  ['{\n“title”: "Orchard"\n}', ':2 is', 'curly quotes'],
  ['{\n"title": "Orchard",\n\n}', ':4 is', 'comma after the last item, on line 2'],
])('the cause of the fault in %j is named', async ([text, line, cause]) => {
  await expect(open(text)).rejects.toMatchObject({
    message: expect.stringContaining(line),
    hint: expect.stringContaining(cause),
  });
});
