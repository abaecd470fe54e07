// The text in each kind of file that a store or a site holds.
import { extname } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { rewriteData, rewriteRecord } from '../../redact/walk.ts';
import { asObject, asString, isObject, parseJson, type Json } from '../../util/json.ts';
import { htmlPieces, markdownPieces, type PlacedPiece } from './markup.ts';

const PAGEFIND_SIGNATURE = 'pagefind_dcd';

function collector(pieces: PlacedPiece[], line?: number) {
  return (text: string, name?: string) => {
    pieces.push({ text, name, line });
    return text;
  };
}

function jsonPieces(text: string): PlacedPiece[] {
  const value: Json | undefined = parseJson(text);
  if (value === undefined) return [{ text, line: 1 }];
  const pieces: PlacedPiece[] = [];
  rewriteData(value, collector(pieces));
  return pieces;
}

/** Line by line, since a merge can leave a second copy of a record that no build would read. */
function recordPieces(jsonl: string): PlacedPiece[] {
  const pieces: PlacedPiece[] = [];
  jsonl.split('\n').forEach((text, index) => {
    const record = parseJson(text);
    if (isObject(record)) rewriteRecord(record, collector(pieces, index + 1));
    else pieces.push({ text, line: index + 1 });
  });
  return pieces;
}

/** A fragment has its passages as JSON in `url`, and a bag of their words in `content`. */
function fragmentPieces(json: string): PlacedPiece[] {
  const fragment = parseJson(json);
  if (!isObject(fragment)) return [{ text: json }];
  const { url, content, ...rest } = asObject(fragment);
  const words = [...new Set(asString(content)?.split(' '))].map((text) => ({ text }));
  return [...jsonPieces(asString(url) ?? ''), ...jsonPieces(JSON.stringify(rest)), ...words];
}

/** The index is CBOR, where a string's length looks like a letter in front of it (RFC 8949, 3). */
function cborPieces(bytes: Buffer): PlacedPiece[] {
  const pieces: PlacedPiece[] = [];
  for (let at = 0; at < bytes.length;) {
    const head = bytes.readUInt8(at++);
    const [major, info] = [head >> 5, head & 31];
    const width = info >= 24 && info <= 27 ? 2 ** (info - 24) : 0;
    at += width;
    if ((major !== 2 && major !== 3) || info > 27) continue;
    const length = width ? bytes.subarray(at - width, at).reduce((n, b) => n * 256 + b, 0) : info;
    pieces.push({ text: bytes.toString('utf8', at, (at += length)) });
  }
  return pieces;
}

const READERS = new Map([
  ['.html', htmlPieces],
  ['.svg', htmlPieces],
  ['.xml', htmlPieces],
  ['.md', markdownPieces],
  ['.json', jsonPieces],
  ['.jsonl', recordPieces],
  ['.pf_fragment', fragmentPieces],
]);

/** A file's contents, unzipped. Throws if they cannot be. */
export function unpacked(bytes: Buffer): Buffer {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  const plain = gunzipSync(bytes);
  const { length } = PAGEFIND_SIGNATURE;
  return plain.toString('latin1', 0, length) === PAGEFIND_SIGNATURE
    ? plain.subarray(length)
    : plain;
}

export function piecesIn(file: string, bytes: Buffer): PlacedPiece[] {
  const extension = extname(file.replace(/\.gz$/, ''));
  if (/^\.pf_(?:index|filter|meta)$/.test(extension)) return cborPieces(bytes);
  const text = new TextDecoder().decode(bytes);
  return READERS.get(extension)?.(text) ?? [{ text: text.replaceAll('\0', ' '), line: 1 }];
}
