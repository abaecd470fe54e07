import { expect, test } from 'vitest';
import { MemoryIndex } from '../../src/pipeline/query/memory-index.ts';
import { searchRecords } from '../../src/search/records.ts';
import { SearchRun } from '../../src/search/run.ts';

/** Searches sessions that are each a title and its messages. */
async function search(typed, sessions, order = 'relevance') {
  const held = [];
  const index = new MemoryIndex(held, async () => held);
  for (const [title, ...texts] of sessions) {
    const passages = texts.map((text) => ({ href: text, label: 'Ana', text }));
    for (const record of searchRecords({ subject: { href: title, title }, passages }, {}))
      held.push({ ...record, read: async () => record.entry });
  }
  const run = await SearchRun.start(typed, order, index);
  while (!run.isDone) await run.step();
  return run;
}

const apart = (texts) => texts.map((text) => ['Untitled', text]);
const textsOf = ({ hits }) => hits.map(({ href }) => href);
const marksOf = ({ excerpt }) => excerpt.flatMap(({ text, isMarked }) => (isMarked ? text : []));

test.for([
  ['gauges', 'the gauge sticks', ['gauge']],
  ['tried mooring', 'try to moor it', ['try', 'moor']],
  ['harbour colours', 'harbor color', ['harbor', 'color']],
  [
    'grey artefact catalogue licence',
    'gray artifact catalog license',
    ['gray', 'artifact', 'catalog', 'license'],
  ],
  ['normalize center', 'normalisation of the centre', ['normalisation', 'centre']],
  ['doesnt float', 'it doesn’t float', ['doesn’t', 'float']],
  ["doesn't float", 'it doesnt float', ['doesnt', 'float']],
  ['WithAnchor', 'call moorWithAnchor()', ['WithAnchor']],
  ['moorwithanchor', 'call moorWithAnchor()', ['moorWithAnchor']],
  ['withanchor', 'call moorWithAnchor()', ['WithAnchor']],
  ['centred', 'it is centered', ['centered']],
  ['.gitignore:42', 'see .gitignore', ['gitignore']],
  ['/home/ana/boat/tasks/lint/go:7', 'run tasks/lint/go', ['tasks/lint/go']],
  ['/srv/boat/sails.feature:12', 'in boat/sails.feature', ['boat/sails.feature']],
  ['TypeScript', 'in typescript', ['typescript']],
  ['http server', 'an HTTPServer', ['HTTPServer']],
  ['navigati', 'navigation lights', ['navigation']],
  ['sea-worthy', 'worthy of the sea', ['worthy', 'sea']],
  ['0a1b2c3d4e5f6a7b', 'see 0a1b2c3', ['0a1b2c3']],
  ['東京', '今日は東京都の天気', ['東京']],
  ['"so be it"', 'So be it.', ['So be it']],
])('%s finds all of %j', async ([typed, text, marks]) => {
  const { hits, corrections } = await search(typed, apart([text, 'another matter']));
  expect(hits.map((hit) => [marksOf(hit), hit.missing])).toEqual([[marks, []]]);
  expect(corrections).toEqual([]);
});

test.for([
  '/Users/ana/boat/src/deck/mast.ts',
  '~/boat/src/deck/mast.ts',
  './src/deck/mast.ts',
  'a/src/deck/mast.ts',
  '"/Users/ana/boat/src/deck/mast.ts"',
  'file:///Users/ana/boat/src/deck/mast.ts',
  'src/deck/mast.ts(42,7)',
  '(src/deck/mast.ts:42)',
  'src/deck/mast.ts:42:7',
  'C:\\boat\\src\\deck\\mast.ts',
])('the pasted path %s finds its file, and no namesake', async (typed) => {
  const found = await search(typed, apart(['src/deck/mast.ts', 'lib/hold/mast.ts', 'src/deck']));
  expect(textsOf(found)).toEqual(['src/deck/mast.ts']);
});

test('the phrase comes first, then words that are near, far apart, and missing', async () => {
  const texts = [
    'A copper kettle, and much else besides that',
    'Kettles of copper',
    `Copper ${'filler '.repeat(80)} kettle`,
    'A kettle',
  ];
  const found = await search('copper kettle', apart([...texts.toReversed(), 'tin', 'iron']));
  expect(textsOf(found)).toEqual(texts);
  expect(found.hits.map(({ missing }) => missing)).toEqual([[], [], [], ['copper']]);
  expect(textsOf(await search('"copper kettle"', apart(texts)))).toEqual([texts[0]]);
  expect(textsOf(await search('copper kettle', apart(texts), 'newest'))).not.toContain('A kettle');
});

test('a rare word, the title and the next message each lift a hit', async () => {
  const first = async (sessions) => textsOf(await search('bilge pump', sessions))[0];
  expect(await first(apart(['pump one', 'pump two', 'bilge three']))).toBe('bilge three');
  expect(
    await first([
      ['Deck', 'pump one'],
      ['Bilge', 'pump two'],
    ]),
  ).toBe('pump two');
  expect(
    await first([
      ['Deck', 'bilge one'],
      ['Deck', 'pump one'],
      ['Deck', 'pump two', 'bilge two'],
    ]),
  ).toMatch(/two/);
});

test.for([
  ['guage', 'gauge'],
  ['gaugge', 'gauge'],
  ['aguge', 'gauge'],
  ['barumetter', 'barometer'],
])('%s is corrected to %s', async ([typed, word]) => {
  const found = await search(`tide ${typed}`, apart(['a tide gauge and barometer', 'low tide']));
  expect(found.corrections).toEqual([{ typed, word }]);
  expect(found.hits[0]).toMatchObject({ href: 'a tide gauge and barometer', missing: [] });
});

test.for(['xqzv blorp', 'purple tide dishwasher', '"guage"', 'gaugeworthy'])(
  '%s finds nothing',
  async (typed) => {
    expect(textsOf(await search(typed, apart(['a tide gauge'])))).toEqual([]);
  },
);

test('a phrase of mostly common words is first, however many records have its other word', async () => {
  const others = Array.from({ length: 150 }, (_, at) => `built built ${at}`);
  const found = await search(
    'built at the',
    apart([...others, 'It was built at the yard, long ago']),
  );
  expect(textsOf(found)[0]).toBe('It was built at the yard, long ago');
});
