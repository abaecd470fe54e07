// The text in each kind of file that a store or a site holds.
import { extname } from 'node:path';
import { unescape } from 'node:querystring';
import { gunzipSync } from 'node:zlib';
import { htmlToHast, markdownToHast, type HastNode } from 'satteri';
import type { Piece } from '../../redact/inspector.ts';
import { rewriteData, rewriteRecord } from '../../redact/walk.ts';
import { asObject, asString, isObject, parseJson, type Json } from '../../util/json.ts';

const PAGEFIND_SIGNATURE = 'pagefind_dcd';

function collector(pieces: Piece[], line?: number) {
  return (text: string, name?: string) => {
    pieces.push({ text, name, line });
    return text;
  };
}

function jsonPieces(text: string): Piece[] {
  const value: Json | undefined = parseJson(text);
  if (value === undefined) return [{ text, line: 1 }];
  const pieces: Piece[] = [];
  rewriteData(value, collector(pieces));
  return pieces;
}

/** Line by line, since a merge can leave a second copy of a record that no build would read. */
function recordPieces(jsonl: string): Piece[] {
  const pieces: Piece[] = [];
  jsonl.split('\n').forEach((text, index) => {
    const record = parseJson(text);
    if (isObject(record)) rewriteRecord(record, collector(pieces, index + 1));
    else pieces.push({ text, line: index + 1 });
  });
  return pieces;
}

/** A fragment has its passages as JSON in `url`, and a bag of their words in `content`. */
function fragmentPieces(json: string): Piece[] {
  const fragment = parseJson(json);
  if (!isObject(fragment)) return [{ text: json }];
  const { url, content, ...rest } = asObject(fragment);
  const words = [...new Set(asString(content)?.split(' '))].map((text) => ({ text }));
  return [...jsonPieces(asString(url) ?? ''), ...jsonPieces(JSON.stringify(rest)), ...words];
}

/** The index is CBOR, where a string's length looks like a letter in front of it (RFC 8949, 3). */
function cborPieces(bytes: Buffer): Piece[] {
  const pieces: Piece[] = [];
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

export function piecesIn(file: string, bytes: Buffer): Piece[] {
  const extension = extname(file.replace(/\.gz$/, ''));
  if (/^\.pf_(?:index|filter|meta)$/.test(extension)) return cborPieces(bytes);
  const text = new TextDecoder().decode(bytes);
  return READERS.get(extension)?.(text) ?? [{ text: text.replaceAll('\0', ' '), line: 1 }];
}

const INLINE_TAGS = new Set(['b', 'del', 'em', 'i', 'ins', 'mark', 's', 'strong', 'u', 'wbr']);

/** Inside these tags no element breaks the text. Elsewhere a `span` is a separate piece. */
const RUNNING_TEXT = new Set(['p', 'pre', 'code', 'samp']);

/** A page's text as it reads: entities decoded, and words rejoined that highlighting split. */
function piecesOf(root: HastNode): Piece[] {
  const pieces: Piece[] = [];
  let open: Piece | undefined;
  let counted = 1;

  const visit = (node: HastNode, isRunning: boolean): void => {
    const line = node.position?.start.line ?? counted;
    if ('value' in node) {
      if (node.type === 'text' && open) open.text += node.value;
      else if (node.type === 'text') pieces.push((open = { text: node.value, line }));
      else pieces.push({ text: node.value, line });
      counted = line + node.value.split('\n').length - 1;
      return;
    }
    // Skips the content security policy, which a team's word could match only by chance.
    if (node.type === 'element' && /^content-security/i.test(String(node.properties.httpEquiv)))
      return;
    const tag = node.type === 'element' ? node.tagName : '';
    const isBreak = tag === 'br' || !(isRunning || INLINE_TAGS.has(tag));
    for (const [name, value] of Object.entries(node.type === 'element' ? node.properties : {})) {
      const text = Array.isArray(value) ? value.join(' ') : String(value);
      pieces.push({ text: name === 'href' || name === 'src' ? unescape(text) : text, line });
      counted += text.split('\n').length - 1;
    }
    if (isBreak) open = undefined;
    if ('children' in node) {
      for (const child of node.children) visit(child, isRunning || RUNNING_TEXT.has(tag));
    }
    if (isBreak) open = undefined;
  };
  visit(root, false);
  return pieces;
}

function htmlPieces(html: string): Piece[] {
  return piecesOf(htmlToHast(html));
}

/** Both as written and as rendered: escapes hide some text, and rendering drops some. */
function markdownPieces(markdown: string): Piece[] {
  return [{ text: markdown, line: 1 }, ...piecesOf(markdownToHast(markdown))];
}
