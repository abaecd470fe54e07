// Only the conversations are unpacked, and only in memory: no name in a zip is ever used as a path.
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as Fflate from 'fflate';
import type { JsonObject } from '../../model/json.ts';
import { decodedObjects, HEAD_BYTES, headOf, ObjectStream, OverLimit } from '../documents.ts';
import type { Warn } from '../jsonl.ts';

const MAX_BYTES = 2 * 1024 ** 3;
const CONVERSATIONS = /(?:^|\/)conversations[\w-]*\.json$/;

export function isZip(head: string): boolean {
  return head.startsWith('PK\x03\x04');
}

/** A zip lists its files at its end. */
export function isZippedExport(path: string, head: string): boolean {
  if (!isZip(head)) return false;
  const tail = headOf(path, Math.max(0, statSync(path).size - HEAD_BYTES));
  return /conversations[\w-]{0,40}\.json/.test(head + tail);
}

export function zippedConversations(path: string, warn: Warn): Iterable<JsonObject> {
  if (statSync(path).size > MAX_BYTES) {
    warn(`${path} is over 2 GB, and was skipped. Unzip it, and give its conversations.json.`);
    return [];
  }
  const { Unzip, UnzipInflate } = createRequire(import.meta.url)('fflate') as typeof Fflate;
  const ready: JsonObject[] = [];
  let unpacked = 0;
  const zip = new Unzip((file) => {
    if (!CONVERSATIONS.test(file.name)) return;
    const stream = new ObjectStream(true, (object) => ready.push(object));
    file.ondata = (error, bytes, isLast) => {
      if (error) throw error;
      unpacked += bytes.length;
      if (Math.max(unpacked, file.originalSize ?? 0) > MAX_BYTES)
        throw new OverLimit('unpacks to over 2 GB');
      stream.write(bytes);
      if (isLast) stream.end();
    };
    file.start();
  });
  zip.register(UnzipInflate);
  const decoder = {
    write: (chunk: Uint8Array) => zip.push(chunk),
    end: () => zip.push(new Uint8Array(), true),
  };
  return decodedObjects(path, decoder, ready, warn);
}
