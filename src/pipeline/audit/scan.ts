import type { RedactionOptions } from '../../config/schema.ts';
import { inspect, type Leak } from '../../redact/inspector.ts';
import { countMarkers } from '../../redact/marker.ts';
import type { Counts } from '../../util/collections.ts';
import { readSiteFile, type SiteTarget } from '../build/site-writer.ts';
import type { FileFinding } from './finding.ts';
import { piecesIn, unpacked } from './pieces.ts';

export interface FileScan {
  file: string;
  isImage: boolean;
  /** The redaction markers in the file, by kind. */
  redactions: Counts;
  findings: FileFinding[];
}

export interface Scope extends SiteTarget {
  rules: RedactionOptions;
  /** Matches the site's own address, which the team chose and no rule applies to. */
  ownAddress?: RegExp | undefined;
}

const IMAGE = /\.(?:png|jpe?g|gif|webp|avif|ico)$/i;
const WITHOUT_TEXT =
  /^(?:_astro|~theme\/files)\/[^/]+\.(?:woff2?|ttf|otf)$|^pagefind\/(?:\d+\/)?wasm\.\w+\.pagefind$/;

/** Stemma's and Pagefind's own files, where a team's word or pattern matches only by chance. */
const OWN_ASSET =
  /^_astro\/[^/]+\.(?:js|css|woff2)$|^pagefind\/(?:\d+\/)?[^/]+$|^favicon\.svg$|^\.stemma-site$/;
const LINK_TO_OWN_ASSET = /^\/(?:_astro|pagefind)\/[\w.-]+$/;
const NAMED_BY_HASH = /^(?:_astro|pagefind)\/|\/(?:images|outputs|files)\/[\da-f]+\.\w+$/;

/** The search index splits an allowed text into words, which the allow-list no longer matches. */
function isAllowedWord(file: string, secret: string, { allow }: RedactionOptions): boolean {
  return file.startsWith('pagefind/') && allow.some((text) => text.toLowerCase().includes(secret));
}

function lineOf({ piece, secret, linesBefore }: Leak, file: string, bytes: Buffer): number {
  if (piece.line !== undefined) return piece.line + (file.endsWith('.jsonl') ? 0 : linesBefore);
  if (!file.endsWith('.json')) return 1;
  // JSON's parser gives no positions, so look for the secret's longest part that is never escaped.
  const at = bytes.indexOf(
    secret.split(/[^A-Za-z\d]/).reduce((a, b) => (b.length > a.length ? b : a)),
  );
  return bytes.toString('latin1', 0, Math.max(at, 0)).split('\n').length;
}

async function scanFile(scope: Scope, file: string): Promise<FileScan> {
  const { rules, ownAddress, lock } = scope;
  const rulesFor = (isOurs: boolean) => (isOurs ? { ...rules, words: [], patterns: [] } : rules);
  const isOurName = OWN_ASSET.test(file) || NAMED_BY_HASH.test(file);
  const inName = await inspect([{ text: file }], rulesFor(isOurName));
  const scan: FileScan = {
    file,
    isImage: IMAGE.test(file),
    redactions: new Map(),
    findings: inName.map(({ kind }) => ({ line: 0, kind })),
  };
  const hasText = !scan.isImage && !WITHOUT_TEXT.test(file);
  if (!hasText && !lock) return scan;

  let bytes: Buffer;
  try {
    bytes = readSiteFile(scope, file);
    if (!hasText) return scan;
    bytes = unpacked(bytes);
  } catch {
    scan.findings.push({ line: 1, kind: 'unreadable' });
    return scan;
  }
  const pieces = piecesIn(file, bytes);
  for (const piece of pieces) {
    countMarkers(piece.text, scan.redactions);
    if (ownAddress) piece.text = piece.text.replace(ownAddress, '/');
  }
  const found = new Map<string, FileFinding>();
  for (const leak of await inspect(pieces, rulesFor(OWN_ASSET.test(file)))) {
    const isTeamRule = leak.kind === 'word' || leak.kind === 'pattern';
    if (isTeamRule && LINK_TO_OWN_ASSET.test(leak.piece.text)) continue;
    if (isAllowedWord(file, leak.secret, rules)) continue;
    const [line, { kind }] = [lineOf(leak, file, bytes), leak];
    found.set(`${line} ${kind}`, { line, kind });
  }
  scan.findings = [...scan.findings, ...found.values()].sort((a, b) => a.line - b.line);
  return scan;
}

export async function scanFiles(scope: Scope, files: string[]): Promise<FileScan[]> {
  const scans: FileScan[] = [];
  for (const file of files) scans.push(await scanFile(scope, file));
  return scans;
}
