// Dates as people type them. Days are those of the archive's time zone, as on every page.
import { DAY, fromWallClock, toWallClock } from './days.ts';

/** In milliseconds since 1970. `end` is exclusive. */
export interface Period {
  start: number;
  end: number;
}

export const DATE_EXAMPLES = '2026-03-01, 2026-03, "1 March 2026", yesterday or "2 weeks ago"';

const MONTHS =
  'january february march april may june july august september october november december'.split(
    ' ',
  );

const FORMS = [
  /^(?<year>\d{4})(?:[-/.](?<month>\d\d?)(?:[-/.](?<day>\d\d?))?)?$/,
  /^(?:(?<day>\d\d?)(?:st|nd|rd|th)? )?(?<name>[a-z]{3,})\.?(?: (?<year>\d{4}))?$/,
  /^(?<name>[a-z]{3,})\.? (?<day>\d\d?)(?:st|nd|rd|th)?(?: (?<year>\d{4}))?$/,
];
const AGO = /^(?:(\d{1,4}) ?|an? |last )(d|days?|w|weeks?|months?|y|years?)(?: ago)?$/;
const INSTANT = /^(\d{4}-\d\d-\d\d)[t ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(z|[+-]\d\d:\d\d)?$/;

function calendarPeriod(year: number, month?: number, day?: number): Period | undefined {
  if (month === undefined) return { start: Date.UTC(year, 0), end: Date.UTC(year + 1, 0) };
  const start = Date.UTC(year, month - 1, day ?? 1);
  // 30 February would roll over into March.
  if (new Date(start).getUTCMonth() !== month - 1) return undefined;
  return { start, end: day === undefined ? Date.UTC(year, month) : start + DAY };
}

function dayBefore(now: Date, amount: number, unit: string): Period {
  const [year, today] = [now.getUTCFullYear(), now.getUTCDate()];
  const month = now.getUTCMonth() - amount * ({ m: 1, y: 12 }[unit] ?? 0);
  const lastDay = new Date(Date.UTC(year, month + 1, 0)).getUTCDate();
  const day = Math.min(today, lastDay) - amount * ({ d: 1, w: 7 }[unit] ?? 0);
  const start = Date.UTC(year, month, day);
  return { start, end: start + DAY };
}

/** The period and `now` are both as the zone's clocks show them. */
function wallClockPeriod(text: string, now: Date): Period | undefined {
  if (text === 'today' || text === 'yesterday')
    return dayBefore(now, Number(text !== 'today'), 'd');

  const [, amount = '1', unit] = AGO.exec(text) ?? [];
  if (unit) return dayBefore(now, Number(amount), unit.charAt(0));

  const parts = FORMS.map((form) => form.exec(text)?.groups).find(Boolean);
  if (!parts) return undefined;
  const { name, year } = parts;
  const number = (digits: string | undefined) => (digits === undefined ? digits : Number(digits));
  const month = name
    ? MONTHS.findIndex((whole) => whole.startsWith(name)) + 1
    : number(parts.month);
  const inYear = (some: number) => calendarPeriod(some, month, number(parts.day));
  if (year) return inYear(Number(year));
  // Without a year, it is the last time that the date came round.
  const period = inYear(now.getUTCFullYear());
  return period && period.start <= now.getTime() ? period : inYear(now.getUTCFullYear() - 1);
}

/** Undefined for text that is not a date, or is ambiguous, like 03/04/2026. */
export function parsePeriod(typed: string, now = new Date()): Period | undefined {
  const text = typed
    .toLowerCase()
    .replace(/[\s,]+/g, ' ')
    .trim();
  const [, date, time, offset] = INSTANT.exec(text) ?? [];
  if (date && time) {
    const read = Date.parse(`${date}T${time}${offset?.toUpperCase() ?? 'Z'}`);
    if (!parsePeriod(date) || Number.isNaN(read)) return undefined;
    const start = offset ? read : fromWallClock(read);
    return { start, end: start + 1 };
  }
  const period = wallClockPeriod(text, new Date(toWallClock(now.getTime())));
  return period && { start: fromWallClock(period.start), end: fromWallClock(period.end) };
}
