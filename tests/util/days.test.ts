import { afterEach, expect, test } from 'vitest';
import { configSchema } from '../../src/config/schema.ts';
import { readFrontmatter } from '../../src/emit/notes/frontmatter.ts';
import { dayOf, setTimeZone } from '../../src/util/days.ts';
import { formatDate, formatDateTime } from '../../src/util/format.ts';
import { parsePeriod } from '../../src/util/periods.ts';

afterEach(() => setTimeZone('UTC'));

test.for([
  ['UTC', '2026-03-31', '31 Mar 2026, 23:30 UTC'],
  ['Europe/Berlin', '2026-04-01', '1 Apr 2026, 01:30 UTC+2'],
  ['Asia/Kathmandu', '2026-04-01', '1 Apr 2026, 05:15 UTC+5:45'],
  ['America/St_Johns', '2026-03-31', '31 Mar 2026, 21:00 UTC-2:30'],
  ['Africa/Accra', '2026-03-31', '31 Mar 2026, 23:30 UTC'],
])('a time in %s', ([zone, day, shown]) => {
  setTimeZone(zone);
  expect(dayOf('2026-03-31T23:30:00.000Z')).toBe(day);
  expect(formatDateTime('2026-03-31T23:30:00.000Z')).toBe(shown);
});

test("a bare day and a note's date are not shifted", () => {
  setTimeZone('America/Los_Angeles');
  expect(formatDate('2026-03-01')).toBe('1 Mar 2026');
  expect(formatDate(readFrontmatter('---\ndate: 2026-03-01\n---\n').fields.date)).toBe(
    '1 Mar 2026',
  );
});

test.for([
  ['Europe/Berlin', '2026-03-29', '2026-03-28T23:00Z', '2026-03-29T22:00Z'],
  ['Europe/Berlin', 'today', '2026-03-31T22:00Z', '2026-04-01T22:00Z'],
  ['Europe/Berlin', '2026-01-05 10:00', '2026-01-05T09:00Z', '2026-01-05T09:00:00.001Z'],
  ['Europe/Berlin', '2026-01-05T10:00Z', '2026-01-05T10:00Z', '2026-01-05T10:00:00.001Z'],
  // The first of these days has no midnight, and the second has two.
  ['America/Havana', '2026-03-08', '2026-03-08T05:00Z', '2026-03-09T04:00Z'],
  ['America/Havana', '2026-11-01', '2026-11-01T04:00Z', '2026-11-02T05:00Z'],
])('in %s, the period %s', ([zone, typed, start, end]) => {
  setTimeZone(zone);
  expect(parsePeriod(typed, new Date('2026-03-31T23:30Z'))).toEqual({
    start: Date.parse(start),
    end: Date.parse(end),
  });
});

test.for(['Berlin', '+02:00', ''])('"%s" is refused as a zone', (timeZone) => {
  expect(configSchema.safeParse({ timeZone }).error.issues[0].message).toBe(
    'is not the name of a time zone, such as Europe/Berlin or UTC',
  );
});
