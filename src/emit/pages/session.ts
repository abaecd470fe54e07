import type { OpenSession } from '../../archive/open.ts';
import type { SearchOptions } from '../../config/schema.ts';
import { anchorOf, routes } from '../../model/routes.ts';
import { everyThread } from '../../transcript/transcript.ts';
import { sessionMarkdown } from '../markdown/document.ts';
import { passagesOf, sessionRecords } from '../passages.ts';
import { Views } from '../views.ts';
import { addArtefacts } from './artefact.ts';
import { threadPages } from './thread.ts';
import type { Output } from './types.ts';

/** Where each message is, for the short form of its link. */
function anchorIndex(open: OpenSession): string {
  const byPage: Record<string, string[]> = {};
  for (const [item, address] of open.addresses) {
    const route = routes
      .thread(address, address.page)
      .slice(routes.session(address.session).length);
    const aliases = item.kind === 'call' && item.alias ? [anchorOf(item.alias)] : [];
    (byPage[route] ??= []).push(address.anchor, ...aliases);
  }
  return JSON.stringify(byPage);
}

/** Static hosts often name no charset for `.txt`, and a browser would then guess wrongly. */
function withByteOrderMark(text: string): string {
  return /[^\0-\x7f]/.test(text) ? `\ufeff${text}` : text;
}

/** Everything that is published for one session. */
export function sessionOutput(open: OpenSession, search: SearchOptions): Required<Output> {
  const { id, directory } = open.session;
  const views = new Views(directory);
  const passages = passagesOf(open, search, views);
  const longResults = new Map<string, string>();
  const written = everyThread(open.transcript).flatMap((thread) =>
    threadPages({ open, thread, views, session: id, files: longResults }),
  );

  const files = new Map([[routes.markdown(id), sessionMarkdown(open, undefined, views)]]);
  for (const [name, text] of longResults)
    files.set(routes.sessionFile(id, name), withByteOrderMark(text));
  if (written.length > 1) files.set(routes.anchors(id), anchorIndex(open));

  const output: Required<Output> = {
    pages: written.map(({ page }) => page),
    files,
    content: new Map(written.map(({ page, text }) => [page.mdx, text])),
    search: sessionRecords(open.session, passages),
  };
  addArtefacts(open, output);
  return output;
}
