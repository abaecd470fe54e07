import { createHash } from 'node:crypto';

export const UUID_PATTERN = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}';

const UUID = new RegExp(`^${UUID_PATTERN}$`);
const SAFE_ID = /^[A-Za-z0-9](?:[\w.-]{0,98}[\w-])?$/;

/** A name for a file or an address: readable, and distinct even on a disk that ignores case. */
export function slugWithHash(text: string): string {
  const words = text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return [...(words ?? []).slice(-4).map((word) => word.slice(0, 24)), hash(text, 8)].join('-');
}

export function isSafeId(id: string): boolean {
  return SAFE_ID.test(id) && !/\.(?:md|html)$/i.test(id);
}

/** Ids become file names and addresses. Real ones pass unchanged; any other gets a stable stand-in. */
export function safeId(id: string): string {
  return isSafeId(id) ? id : slugWithHash(id);
}

/** Windows keeps these names for devices, whatever follows a dot. */
export function isReserved(id: string): boolean {
  return /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i.test(id);
}

/** An id that any disk can hold and tell apart. It starts as `id` does, so prefixes still match. */
export function standIn(id: string, distinction = id): string {
  const start = id.toLowerCase().slice(0, 80);
  const suffix = hashValue([id, distinction]).slice(0, 12);
  return `${isReserved(start) ? start.replace('.', '-') : start}-${suffix}`;
}

/** A stable id in the shape of a uuid, for something that came without one. */
export function derivedUuid(key: string): string {
  return hash(key).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

export function isUuid(id: string): boolean {
  return UUID.test(id);
}

export function hash(data: string | Uint8Array, length = 32): string {
  return createHash('sha256').update(data).digest('hex').slice(0, length);
}

export function hashValue(value: unknown): string {
  return hash(JSON.stringify(value));
}
