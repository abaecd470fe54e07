import { createHash } from 'node:crypto';
import { timeZone } from '../util/days.ts';
import { bytesIfThere, writeAtomically } from '../util/files.ts';
import { hashValue } from '../util/ids.ts';
import { codeVersion } from '../util/package.ts';

const CHECKSUM_LENGTH = 64;

/** Bytes that are kept between runs. A damaged file, or one from other inputs, reads as missing. */
export class CacheFile {
  private readonly salt: string;

  constructor(
    private readonly path: string,
    inputs: unknown = null,
  ) {
    // Any code may ask for a time's day, so the zone is an input of every cache.
    this.salt = hashValue([codeVersion, timeZone(), inputs]);
  }

  read(): Buffer | undefined {
    const bytes = bytesIfThere(this.path);
    if (!bytes) return undefined;
    const body = bytes.subarray(CHECKSUM_LENGTH);
    return bytes.subarray(0, CHECKSUM_LENGTH).equals(this.checksum(body)) ? body : undefined;
  }

  write(body: Buffer): void {
    writeAtomically(this.path, Buffer.concat([this.checksum(body), body]));
  }

  private checksum(body: Buffer): Buffer {
    return Buffer.from(createHash('sha256').update(this.salt).update(body).digest('hex'));
  }
}

/** A map in a `CacheFile`. */
export class Cache<T> {
  private readonly file: CacheFile;
  private saved: string;
  readonly entries: Map<string, T>;

  constructor(path: string, inputs: unknown = null) {
    this.file = new CacheFile(path, inputs);
    this.saved = this.file.read()?.toString() ?? '';
    this.entries = new Map(this.saved ? (JSON.parse(this.saved) as [string, T][]) : []);
  }

  save(entries: Map<string, T> = this.entries): void {
    const body = JSON.stringify([...entries]);
    if (body !== this.saved) this.file.write(Buffer.from(body));
    this.saved = body;
  }
}
