import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerptAround } from '../../src/search/hits.ts';
import { keyStart, tokensOf } from '../../src/search/keys.ts';
import { matchText, parseQuery } from '../../src/search/match.ts';
import { wordsOf } from '../../src/search/words.ts';

const marked = (typed, text) =>
  matchText(parseQuery(typed), text)?.spans.map(({ start, end }) => text.slice(start, end));

test.for([
  ['東京', '今日は東京都の天気', ['東京']],
  ['京東', '今日は東京都の天気', undefined],
  ['서울', '나는 서울에서 산다', ['서울']],
  ['ガス', 'ｶﾞｽ会社', ['ｶﾞｽ']],
  ['カス', 'ガス会社', undefined],
  ['cafe', 'the Cafe\u0301 menu', ['Cafe\u0301']],
  ['CAFÉ', 'the cafe menu', ['cafe']],
  ['strasse', 'Die Straße', ['Straße']],
  ['flush_ledger', 'flush the ledger with flush_ledger()', ['flush_ledger']],
  ['ledger', 'flush_ledger()', ['ledger']],
  ['useeffect', 'in useEffect(', ['useEffect']],
  ['src/app.ts', 'see ./src/app.ts:12', ['src/app.ts']],
  ['src/app.ts', 'src/app.tsx', undefined],
  ['orchid', 'this or that', undefined],
  ['or', 'an orchid', undefined],
  ['orch', 'an orchid', ['orchid']],
  ['"orch"', 'an orchid', undefined],
  ['red the fox', 'the fox is red', ['fox', 'red']],
  ['“red fox”', 'the fox is red', undefined],
  ['"red fox', 'a red\nfox', ['red\nfox']],
  ['?!', 'what?!', undefined],
])('%s in %j', ([typed, text, expected]) => {
  expect(marked(typed, text)).toEqual(expected);
});

test('any run of words from a text finds it, is marked, and has keys that Pagefind keeps whole', () => {
  const unit = fc.oneof(
    fc.constantFrom(' ', ' the ', '_', '—', 'É', 'ß', 'Σ', '東', 'が', '한', 'ไม้', 'a', 'Zq', '7'),
    fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 }),
  );
  const texts = fc.string({ unit, minLength: 1, maxLength: 60 });
  fc.assert(
    fc.property(texts, fc.nat(), (text, pick) => {
      const words = wordsOf(text);
      fc.pre(words.length > 0);
      const run = words.slice(pick % words.length).slice(0, 3);
      const query = parseQuery(text.slice(run[0].start, run.at(-1).end));
      const match = matchText(query, text);
      expect(match?.isPhrase).toBe(true);
      expect(excerptAround(text, match).some(({ isMarked }) => isMarked)).toBe(true);
      for (const { key } of tokensOf(text)) expect(key).toMatch(/^[\p{L}\p{N}]+0$/u);
    }),
    { seed: 5, numRuns: 1000 },
  );
});

test('an excerpt is taken where the phrase is, and splits no character', () => {
  const text = `kettle ${'😀'.repeat(200)}. copper kettle ${'😀'.repeat(200)}`;
  const pieces = excerptAround(text, matchText(parseQuery('copper kettle'), text));
  expect(pieces.filter(({ isMarked }) => isMarked)).toEqual([
    { text: 'copper kettle', isMarked: true },
  ]);
  expect(pieces.every((piece) => piece.text.isWellFormed())).toBe(true);
  expect([pieces[0].text, pieces.at(-1).text]).toEqual(['…', '…']);
});

test('a long word is never cut in the middle of a character', () => {
  expect(keyStart(`x${'𓀀'.repeat(25)}`)).toBe(`x${'𓀀'.repeat(19)}`);
});
