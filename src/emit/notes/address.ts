import { unescape } from 'node:querystring';

/** Has a scheme or a host. */
export const ABSOLUTE = /^(?:[a-z][\w+.-]*:|[/\\]{2})/i;

/** Unlike `decodeURIComponent`, this lets a stray `%` be. */
export function decodeAddress(address: string): string {
  return unescape(address);
}
