// Only the conversations are unpacked, and only in memory: no name in a zip is ever used as a path.
import { statSync } from 'node:fs';
import type { Warn } from '../../util/errors.ts';
import type { JsonObject } from '../../util/json.ts';
import { describeDamage, HEAD_BYTES, headOf, ObjectStream, OverLimit } from '../documents.ts';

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

/** Damage gives a warning, and the rest of the zip is skipped. */
export async function* zippedConversations(path: string, warn: Warn): AsyncGenerator<JsonObject> {
  const { openPromise } = await import('yauzl');
  const ready: JsonObject[] = [];
  let unpacked = 0;
  try {
    // If it decoded names, yauzl would refuse a whole zip for one name that is unsafe as a path.
    const zip = await openPromise(path, { decodeStrings: false });
    for await (const entry of zip.eachEntry()) {
      if (!CONVERSATIONS.test(entry.fileNameRaw.toString())) continue;
      // yauzl stops an entry that outgrows the size it declares.
      unpacked += entry.uncompressedSize;
      if (unpacked > MAX_BYTES) throw new OverLimit('unpacks to over 2 GB');

      const stream = new ObjectStream(true, (object) => ready.push(object));
      for await (const chunk of await zip.openReadStreamPromise(entry)) {
        stream.write(chunk as Buffer);
        yield* ready.splice(0);
      }
      stream.end();
    }
  } catch (error) {
    warn(describeDamage(path, error));
  }
  yield* ready;
}
