// Copies of sessions that share no id with their originals, and have words and dates of their own.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { filesBelow, readText, writeFile } from '../../src/util/files.ts';
import { derivedUuid } from '../../src/util/ids.ts';
import { packageRoot } from '../../src/util/package.ts';

const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
const API_ID = /"(?:msg|toolu|req)_/g;
const TIME = /(?<="timestamp": ?")\d{4}-\d\d-\d\d/g;
/** Only after a space, so that no key, path or record type is taken for one. */
const WORD = / ([a-z]{4,})\b/g;
const TEXT_FILE = /\.(?:jsonl?|txt|md)$/;
const COPIES_APART = 30 * 86_400_000;

/** The words of Stemma's source stay, as they include each phrase that it recognises a record by. */
const KEPT_WORDS = new Set(
  filesBelow(join(packageRoot, 'src')).flatMap(
    (file) => readText(join(packageRoot, 'src', file)).match(/[a-z]{4,}/g) ?? [],
  ),
);

function respelled(word: string, copy: number): string {
  const shifted = (at: number, by: number) =>
    String.fromCharCode(97 + ((word.charCodeAt(at) - 97 + by) % 26));
  return shifted(0, copy) + shifted(1, 1 + Math.floor(copy / 26)) + word.slice(2);
}

/** Writes copy number `copy` of some of a source's files into `folder`. */
export function copySessions(source: string, files: string[], folder: string, copy: number): void {
  const withIds = (text: string) => text.replace(UUID, (id) => derivedUuid(`${copy}/${id}`));
  const later = (day: string) =>
    new Date(Date.parse(day) + copy * COPIES_APART).toJSON().slice(0, 10);
  const rewritten = (text: string) =>
    withIds(text)
      .replace(API_ID, `$&${copy}c`)
      .replace(TIME, later)
      .replace(WORD, (all, word: string) =>
        KEPT_WORDS.has(word) ? all : ` ${respelled(word, copy)}`,
      );

  for (const file of files) {
    // A session's id is its file's name, which need not be a uuid.
    const isPlainName = /^(?!agent-).*\.jsonl$/.test(basename(file)) && withIds(file) === file;
    const path = isPlainName ? file.replace(/\.jsonl$/, `-${copy}$&`) : withIds(file);
    const bytes = readFileSync(join(source, file));
    // Latin-1 gives back every byte that is not replaced, valid or not.
    writeFile(
      join(folder, path),
      TEXT_FILE.test(file) ? Buffer.from(rewritten(bytes.toString('latin1')), 'latin1') : bytes,
    );
  }
}
