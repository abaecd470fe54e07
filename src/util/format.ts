// How figures and times read, the same on every page and in the terminal.
import { dayOf, localTime, monthOf, offsetAt } from './days.ts';

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

// Made when first needed, since loading the locale takes a twentieth of a short command's time.
let whole: Intl.NumberFormat | undefined;
let compact: Intl.NumberFormat | undefined;

export function formatNumber(value: number): string {
  if (Number.isInteger(value) && Math.abs(value) < 1000) return String(value);
  return (whole ??= new Intl.NumberFormat('en')).format(value);
}

export function formatCompact(value: number): string {
  return (compact ??= new Intl.NumberFormat('en', { notation: 'compact' })).format(value);
}

export function plural(amount: number, one: string, many = `${one}s`): string {
  return `${formatNumber(amount)} ${amount === 1 ? one : many}`;
}

export function formatBytes(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${(bytes / 1e6).toFixed(1)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

export function formatMonth(iso: string): string {
  const month = monthOf(iso);
  return `${MONTHS[Number(month.slice(5)) - 1] ?? ''} ${month.slice(0, 4)}`;
}

export function formatDate(iso: string | null | undefined): string {
  const day = iso && dayOf(iso);
  return day ? `${Number(day.slice(8))} ${formatMonth(day)}` : 'Date unknown';
}

/** "9 – 15 Feb 2026": what the two dates share is said once. */
export function formatSpan(from: string, until: string): string {
  const [first, last] = [dayOf(from), dayOf(until)];
  if (first === last) return formatDate(last);
  const shared = [4, 7].filter((length) => first.startsWith(last.slice(0, length))).length;
  const start = formatDate(first).split(' ', 3 - shared);
  return `${start.join(' ')} – ${formatDate(last)}`;
}

/** As `UTC`, `UTC+2` or `UTC-3:30`. A zone's abbreviation, such as IST, may stand for several. */
function formatOffset(offset: number): string {
  const [hours, minutes] = [Math.floor(Math.abs(offset) / 60), Math.abs(offset) % 60];
  if (offset === 0) return 'UTC';
  return `UTC${offset > 0 ? '+' : '-'}${hours}${minutes > 0 ? `:${minutes}` : ''}`;
}

export function formatDateTime(iso: string): string {
  return `${formatDate(iso)}, ${localTime(iso).slice(11)} ${formatOffset(offsetAt(Date.parse(iso)))}`;
}

export function formatDuration(milliseconds: number): string {
  const minutes = Math.round(milliseconds / 60_000);
  if (milliseconds < 60_000) return `${Math.round(milliseconds / 1000)} s`;
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `${Math.round(minutes / (24 * 60))} days`;
}

/** Enough of an id to tell sessions apart by eye. One that starts with its time is needed whole. */
export function shortId(id: string): string {
  return /^(?:0[0-9a-f]{7}-[0-9a-f]{4}-7|ses_)/.test(id) ? id : id.slice(0, 8);
}

export function shortHash(commit: string): string {
  return commit.slice(0, 8);
}

/** Zero has its own wording, because a printed log leaves out the prompt that started it. */
export function promptCount(prompts: number): string {
  return prompts === 0 ? 'No prompt recorded' : plural(prompts, 'prompt');
}

export function tokenCount(tokens: number): string {
  return `${formatCompact(tokens)} ${tokens === 1 ? 'token' : 'tokens'}`;
}
