import { existsSync, readFileSync } from 'node:fs';
import { writeAtomically } from '../util/files.ts';
import { hash, hashValue } from '../util/ids.ts';
import { codeVersion } from '../util/package.ts';

const CHECKSUM_LENGTH = 32;

/** A map that is kept between runs. A damaged cache, or one from other inputs, reads as empty. */
export class Cache<T> {
  private readonly salt: string;
  private readonly saved: string;
  readonly entries: Map<string, T>;

  constructor(
    private readonly path: string,
    inputs: unknown = null,
  ) {
    this.salt = hashValue([codeVersion, inputs]);
    const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
    const body = text.slice(CHECKSUM_LENGTH);
    this.saved = text.startsWith(this.checksum(body)) ? body : '';
    this.entries = new Map(this.saved ? (JSON.parse(body) as [string, T][]) : []);
  }

  save(entries: Map<string, T> = this.entries): void {
    const body = JSON.stringify([...entries]);
    if (body !== this.saved) writeAtomically(this.path, this.checksum(body) + body);
  }

  private checksum(body: string): string {
    return hash(this.salt + body, CHECKSUM_LENGTH);
  }
}
