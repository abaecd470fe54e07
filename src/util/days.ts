// The archive's days, which pages and filters go by. They are those of the config's `timeZone`.

export const DAY = 86_400_000;

let zone = 'UTC';
/** Undefined for UTC, since loading the zones takes a twentieth of a short command's time. */
let clock: Intl.DateTimeFormat | undefined;

function clockOf(timeZone: string): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
}

export function isTimeZone(name: string): boolean {
  try {
    // Only some versions of Node take an offset for a name, and teammates share the config.
    return /^[a-z]/i.test(name) && Boolean(clockOf(name));
  } catch {
    return false;
  }
}

/** Each worker, the site's bundle and the browser has a copy of this module, and must call this. */
export function setTimeZone(name: string): void {
  if (name !== zone) clock = name === 'UTC' ? undefined : clockOf(name);
  zone = name;
}

export function timeZone(): string {
  return zone;
}

/** How far the zone's clocks are ahead of UTC at a time, in minutes. */
export function offsetAt(time: number): number {
  if (!clock || Number.isNaN(time)) return 0;
  const [, sign, hours, minutes] = /GMT([+\-−])(\d\d):(\d\d)/.exec(clock.format(time)) ?? [];
  return sign ? (sign === '+' ? 1 : -1) * (Number(hours) * 60 + Number(minutes)) : 0;
}

/** What the zone's clocks show at a time, as the time at which UTC's would show it. */
export function toWallClock(time: number): number {
  return time + offsetAt(time) * 60_000;
}

/** When the zone's clocks first reach a reading. A change of clocks repeats or skips some. */
export function fromWallClock(wall: number): number {
  const times = [wall - DAY, wall + DAY].map((near) => wall - offsetAt(near) * 60_000);
  return Math.min(...times.filter((time) => toWallClock(time) >= wall));
}

/** A time as the zone's clocks show it, `YYYY-MM-DDTHH:MM`. A bare day or month stays as it is. */
export function localTime(iso: string): string {
  const time = clock && iso.length > 10 ? Date.parse(iso) : NaN;
  return (Number.isNaN(time) ? iso : new Date(toWallClock(time)).toISOString()).slice(0, 16);
}

/** The day that a time falls on, as `YYYY-MM-DD`. A bare day stays as it is. */
export function dayOf(iso: string): string {
  return localTime(iso).slice(0, 10);
}

/** The month that a time or a day falls in, as `YYYY-MM`. */
export function monthOf(iso: string): string {
  return localTime(iso).slice(0, 7);
}
