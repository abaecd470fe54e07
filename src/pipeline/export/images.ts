import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { OpenSession } from '../../archive/open.ts';
import { sessionFiles, storedNames } from '../../store/layout.ts';

/** The images that an export shows, by their paths from it. An ancestor's others stay behind. */
export function* imagesShown(open: OpenSession, markdown: string): Generator<[string, Buffer]> {
  const shown = new Set(markdown.match(/(?<=!\[Image\]\()[\w./-]+\.(?:png|jpg|gif|webp)(?=\))/g));
  if (shown.size === 0) return;
  for (const { id } of [open.session, ...open.ancestors]) {
    const { images } = sessionFiles(open.store, id);
    for (const name of storedNames(images)) {
      const path = `${id}/files/${name}`;
      if (shown.has(path)) yield [path, readFileSync(join(images, name))];
    }
  }
}
