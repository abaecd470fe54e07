// ISO weeks, which run from Monday to Sunday and are named like 2026-W07.
import { DAY, dayOf } from './days.ts';

function mondayOf(date: number): number {
  return date - ((new Date(date).getUTCDay() + 6) % 7) * DAY;
}

/** A week belongs to the year of its Thursday. */
export function weekOf(iso: string): string {
  const thursday = mondayOf(Date.parse(dayOf(iso))) + 3 * DAY;
  const year = new Date(thursday).getUTCFullYear();
  const number = Math.floor((thursday - Date.UTC(year, 0)) / (7 * DAY)) + 1;
  return `${year}-W${String(number).padStart(2, '0')}`;
}

/** A week's Monday and Sunday. The first week of a year holds 4 January. */
export function daysOfWeek(week: string): [first: string, last: string] {
  const [year = 0, number = 0] = week.split('-W').map(Number);
  const monday = mondayOf(Date.UTC(year, 0, 4)) + (number - 1) * 7 * DAY;
  const day = (date: number) => new Date(date).toISOString().slice(0, 10);
  return [day(monday), day(monday + 6 * DAY)];
}
