// Looks for what redaction would remove, in text that should have none left.
import type { RedactionOptions } from '../config/schema.ts';
import { UUID_PATTERN } from '../util/ids.ts';
import { cleanText } from '../util/text.ts';
import { findHomeFolders } from './home.ts';
import { MARKERS } from './marker.ts';
import { Scanner } from './scanner.ts';
import { merge, notInside, SEPARATOR, spansOf, type Finding } from './spans.ts';

export interface Piece {
  text: string;
  /** The key or argument that it is the value of. */
  name?: string | undefined;
  /** The line of its file that the text starts on, when the parser tells. */
  line?: number | undefined;
}

export interface Leak {
  piece: Piece;
  kind: string;
  /** Never to be printed. */
  secret: string;
  linesBefore: number;
}

/** Ids and times are never redacted, though a team's pattern may match part of one. */
const STRUCTURE = new RegExp(String.raw`${UUID_PATTERN}|\d{4}-\d\d-\d\dT[\d:.]{8,12}Z`, 'g');

async function findingsIn(batch: string, scanner: Scanner): Promise<Finding[]> {
  const homes = scanner.notAllowed(batch, findHomeFolders(batch));
  const found = [
    ...(await scanner.find(batch)),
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

export async function inspect(pieces: Piece[], options: RedactionOptions): Promise<Leak[]> {
  const scanner = new Scanner(options);
  const leaks = pieces.flatMap((piece): Leak[] => {
    const named = scanner.secretByName(piece.name, piece.text);
    return named ? [{ piece, ...named, linesBefore: 0 }] : [];
  });
  const batch = pieces.map(({ text }) => cleanText(text)).join(SEPARATOR) + SEPARATOR;
  const breaks = batch.matchAll(/[\0\n]/g);
  let [index, linesBefore] = [0, 0];
  let next: RegExpExecArray | undefined;
  for (const { start, end, kind } of await findingsIn(batch, scanner)) {
    for (next ??= breaks.next().value; next && next.index < start; next = breaks.next().value) {
      [index, linesBefore] = next[0] === '\n' ? [index, linesBefore + 1] : [index + 1, 0];
    }
    const piece = pieces[index];
    if (piece) leaks.push({ piece, kind, secret: batch.slice(start, end), linesBefore });
  }
  return leaks;
}
