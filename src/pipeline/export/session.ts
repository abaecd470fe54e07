import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findSession, type Archive } from '../../archive/archive.ts';
import { contextOf } from '../../archive/context.ts';
import { openSession, type OpenSession } from '../../archive/open.ts';
import { briefMarkdown } from '../../emit/brief.ts';
import { IN_FOLDER } from '../../emit/markdown/addresses.ts';
import { sessionMarkdown, type MarkdownOptions } from '../../emit/markdown/document.ts';
import { sessionFiles, storedNames } from '../../store/layout.ts';
import { writeAtomically } from '../../util/files.ts';
import { linker, siteAddresses } from '../address.ts';
import { refuseExportIntoStore, type Workspace } from '../workspace.ts';

/** The images that an export shows, by relative path. An ancestor's other images are left out. */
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

export interface SessionExport extends MarkdownOptions {
  /** If set, a hand-off of at most this many bytes is written, instead of the conversation. */
  briefBytes: number | undefined;
  /** The file to write, with its images beside it. */
  out: string | undefined;
}

export function exportSession(
  workspace: Workspace,
  archive: Archive,
  id: string,
  { briefBytes, out, ...options }: SessionExport,
): string {
  const open = openSession(workspace.store, contextOf(archive, findSession(archive, id)));
  const addresses = {
    ...siteAddresses(workspace),
    ...(out !== undefined && { image: IN_FOLDER.image }),
  };
  const markdown =
    briefBytes === undefined
      ? sessionMarkdown(open, { ...options, addresses })
      : briefMarkdown(open, briefBytes, linker(workspace));
  if (out === undefined) return markdown;

  refuseExportIntoStore(workspace, out);
  writeAtomically(out, markdown);
  for (const [path, bytes] of imagesShown(open, markdown))
    writeAtomically(join(dirname(out), path), bytes);
  return markdown;
}
