// The archive's days, which pages and filters go by.

/** The day that a time falls on, as `YYYY-MM-DD`. */
export function dayOf(iso: string): string {
  return iso.slice(0, 10);
}
