// How figures and times read, the same on every page and in the terminal. Times are UTC.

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
  return `${MONTHS[Number(iso.slice(5, 7)) - 1] ?? ''} ${iso.slice(0, 4)}`;
}

export function formatDate(iso: string | null | undefined): string {
  return iso ? `${Number(iso.slice(8, 10))} ${formatMonth(iso)}` : 'Date unknown';
}

export function formatDateTime(iso: string): string {
  return `${formatDate(iso)}, ${iso.slice(11, 16)} UTC`;
}

export function formatDuration(milliseconds: number): string {
  const minutes = Math.round(milliseconds / 60_000);
  if (milliseconds < 60_000) return `${Math.round(milliseconds / 1000)} s`;
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `${Math.round(minutes / (24 * 60))} days`;
}

/** Enough of an id to tell sessions apart by eye. */
export function shortId(id: string): string {
  return id.slice(0, 8);
}

/** Zero has its own wording, because a printed log leaves out the prompt that started it. */
export function promptCount(prompts: number): string {
  return prompts === 0 ? 'No prompt recorded' : plural(prompts, 'prompt');
}
