// The lines of a file that is compressed with Zstandard, which Node 20 cannot read by itself.
import { Decompress } from 'fzstd';
import { StemmaError } from '../util/errors.ts';
import { chunksOf } from './documents.ts';
import { MAX_LINE_BYTES, type FileLine } from './jsonl.ts';

/** Small, since four bytes can stand for 128 kB and a chunk is unpacked whole. */
const CHUNK_BYTES = 2048;

function* textOf(path: string): Generator<string> {
  const decoder = new TextDecoder();
  const blocks: Uint8Array[] = [];
  const stream = new Decompress((block) => blocks.push(block));
  function* unpack(chunk: Uint8Array, isLast: boolean) {
    try {
      stream.push(chunk, isLast);
    } catch (cause) {
      throw new StemmaError(`${path} is not a whole Zstandard file.`, {
        hint: 'Check it with `zstd --test`.',
        cause,
      });
    }
    for (const block of blocks.splice(0)) yield decoder.decode(block, { stream: true });
  }
  for (const chunk of chunksOf(path, CHUNK_BYTES)) yield* unpack(chunk, false);
  yield* unpack(new Uint8Array(), true);
}

export function* readZstdLines(path: string): Generator<FileLine> {
  let number = 0;
  let text: string | undefined = '';
  for (const block of textOf(path)) {
    for (const [at, piece] of block.split('\n').entries()) {
      if (at > 0) {
        yield { number: ++number, text, finished: true };
        text = '';
      }
      text = text === undefined || text.length > MAX_LINE_BYTES ? undefined : text + piece;
    }
  }
  if (text !== '') yield { number: number + 1, text, finished: false };
}
