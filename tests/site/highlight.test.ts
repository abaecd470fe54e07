import { expect, test } from 'vitest';
import { highlight } from '../../src/site/code/highlight.ts';

test('code is coloured the same whichever languages were loaded before it', () => {
  highlight('a+', 'regex');
  expect(highlight('x = /^a+/', 'flow')).toContain('<i class="s">^a+</i>');
});
