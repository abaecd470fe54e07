import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findSession, type Archive } from '../../archive/archive.ts';
import { contextOf } from '../../archive/context.ts';
import { extractOf, type Part } from '../../archive/extract.ts';
import { openSession, type OpenSession } from '../../archive/open.ts';
import { briefMarkdown } from '../../emit/brief.ts';
import { IN_FOLDER } from '../../emit/markdown/addresses.ts';
import { sessionMarkdown, type MarkdownOptions } from '../../emit/markdown/document.ts';
import { splitTarget } from '../../model/routes.ts';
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
  html?: boolean;
  from?: string;
  to?: string;
}

function partOf(message: string | undefined, { from, to }: SessionExport): Part | undefined {
  if (message === undefined) return (from ?? to) === undefined ? undefined : { from, to };
  // As a note cites a range.
  const [first = '', last] = message.split('..');
  return last === undefined ? { exchange: first } : { from: first, to: last };
}

/** `target` is `ID`, `ID#UUID` or a page's address. */
export async function exportSession(
  workspace: Workspace,
  archive: Archive,
  target: string,
  request: SessionExport,
): Promise<string> {
  const { briefBytes, out, tools, thinking } = request;
  if (out !== undefined) refuseExportIntoStore(workspace, out);
  const [id, message] = splitTarget(target);
  const open = openSession(workspace.store, contextOf(archive, findSession(archive, id)));
  const choice = { tools, thinking, part: partOf(message, request) };
  const addresses = {
    ...siteAddresses(workspace),
    ...(out !== undefined && { image: IN_FOLDER.image }),
  };
  const write = async () => {
    if (briefBytes !== undefined) return briefMarkdown(open, briefBytes, linker(workspace));
    if (!request.html) return sessionMarkdown(open, { ...choice, addresses });
    const { extractHtml } = await import('./html.ts');
    return extractHtml(open, extractOf(open, choice), workspace.config.timeZone);
  };
  const text = await write();
  if (out === undefined) return text;

  writeAtomically(out, text);
  for (const [path, bytes] of request.html ? [] : imagesShown(open, text))
    writeAtomically(join(dirname(out), path), bytes);
  return text;
}
