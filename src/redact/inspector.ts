// Looks for what redaction would remove, in text that should have none left.
import type { RedactionOptions } from '../config/schema.ts';
import { UUID_PATTERN } from '../util/ids.ts';
import { cleanText } from '../util/text.ts';
import { findHomeFolders } from './home.ts';
import { secretNamed } from './layers/names.ts';
import { MARKERS } from './marker.ts';
import { Scanner } from './scanner.ts';
import { merge, notInside, SEPARATOR, spansOf, type Finding } from './spans.ts';

export interface Piece {
  text: string;
  /** The key or argument that it is the value of. */
  name?: string | undefined;
}

export interface Sighting<P extends Piece> {
  piece: P;
  kind: string;
  /** Never to be printed. */
  secret: string;
  linesBefore: number;
}

/** Ids and times are never redacted, though a team's pattern may match part of one. */
const STRUCTURE = new RegExp(String.raw`${UUID_PATTERN}|\d{4}-\d\d-\d\dT[\d:.]{8,12}Z`, 'g');

export class Inspector {
  readonly #scanner: Scanner;

  constructor(options: RedactionOptions) {
    this.#scanner = new Scanner(options);
  }

  async inspect<P extends Piece>(pieces: P[]): Promise<Sighting<P>[]> {
    const batch = pieces
      .map(({ text }) => cleanText(text))
      .join(SEPARATOR)
      .concat(SEPARATOR);
    const sightings = pieces.flatMap((piece) => this.#byName(piece));
    const breaks = batch.matchAll(/[\0\n]/g);
    let [index, linesBefore] = [0, 0];
    let next: RegExpExecArray | undefined;
    for (const { start, end, kind } of await this.#find(batch)) {
      for (next ??= breaks.next().value; next && next.index < start; next = breaks.next().value) {
        [index, linesBefore] = next[0] === '\n' ? [index, linesBefore + 1] : [index + 1, 0];
      }
      const piece = pieces[index];
      if (piece) sightings.push({ piece, kind, secret: batch.slice(start, end), linesBefore });
    }
    return sightings;
  }

  async #find(batch: string): Promise<Finding[]> {
    const homes = this.#scanner.notAllowed(batch, findHomeFolders(batch));
    const found = [
      ...(await this.#scanner.find(batch)),
      ...homes.map((home) => ({ ...home, kind: 'home-folder' })),
    ];
    if (found.length === 0) return [];
    const patterns = found.filter(({ kind }) => kind === 'pattern');
    const suspect = [
      ...found.filter(({ kind }) => kind !== 'pattern'),
      ...notInside(patterns, spansOf(batch, STRUCTURE)),
    ];
    return merge(notInside(suspect, spansOf(batch, MARKERS))).filter(({ start, end }) =>
      /\S/.test(batch.slice(start, end).replace(MARKERS, '')),
    );
  }

  #byName<P extends Piece>(piece: P): Sighting<P>[] {
    const named = piece.name === undefined ? undefined : secretNamed(piece.name);
    if (!named) return [];
    const secret = cleanText(piece.text).trim();
    if (secret.includes('\n') || !named.accepts(secret)) return [];
    return this.#scanner
      .notAllowed(secret, [{ start: 0, end: secret.length }])
      .map(() => ({ piece, kind: named.kind, secret, linesBefore: 0 }));
  }
}
