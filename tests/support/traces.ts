import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { filesBelow } from '../../src/util/files.ts';

/** Every file below a folder but git's own, as its name and its text, unzipped where it is zipped. */
export function textsBelow(folder) {
  return filesBelow(folder)
    .filter((file) => !file.startsWith('.git/'))
    .map((file) => {
      const bytes = readFileSync(join(folder, file));
      const isZipped = bytes[0] === 0x1f && bytes[1] === 0x8b;
      return [file, `${file}\n${(isZipped ? gunzipSync(bytes) : bytes).toString()}`];
    });
}

/** The files that hold a word, in any case. */
export function tracesOf(word, folder) {
  return textsBelow(folder).flatMap(([file, text]) =>
    text.toLowerCase().includes(word.toLowerCase()) ? [file] : [],
  );
}
