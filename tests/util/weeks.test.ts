import { expect, test } from 'vitest';
import { daysOfWeek, weekOf } from '../../src/util/weeks.ts';

test.for([
  ['2026-02-15T23:59:59Z', '2026-W07', '2026-02-09', '2026-02-15'],
  ['2025-12-29T00:00:00Z', '2026-W01', '2025-12-29', '2026-01-04'],
  ['2027-01-03T12:00:00Z', '2026-W53', '2026-12-28', '2027-01-03'],
])('%s is in %s', ([time, week, ...days]) => {
  expect([weekOf(time), daysOfWeek(week)]).toEqual([week, days]);
});
