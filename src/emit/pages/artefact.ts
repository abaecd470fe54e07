import { isMarkdown, type ArtefactSummary } from '../../archive/artefacts/summary.ts';
import { versionsOf } from '../../archive/artefacts/versions.ts';
import type { Backlink, Elsewhere } from '../../archive/context.ts';
import type { OpenSession } from '../../archive/open.ts';
import { searchRecords, type SearchRecord } from '../../search/pagefind/records.ts';
import { withoutMarks } from '../../util/text.ts';
import { bodyOf, type Body } from '../artefacts/body.ts';
import { historyOf, type History } from '../artefacts/history.ts';
import { sessionFacets, subjectOf } from '../passages.ts';
import type { Output, PageBase } from './types.ts';

export interface ArtefactPage extends PageBase, Omit<History, 'files'> {
  kind: 'artefact';
  path: string;
  excerpt: string;
  session: Pick<OpenSession['session'], 'id' | 'title' | 'author' | 'directory' | 'tags'>;
  /** The last version. Undefined when that cannot be known. */
  body: Body | undefined;
  /** The last version was made on a branch that the conversation left. */
  isAbandoned: boolean;
  elsewhere: Elsewhere[string];
  citedBy: Backlink['note'][];
}

function recordsOf({ session }: OpenSession, artefact: ArtefactSummary, text = ''): SearchRecord[] {
  const { route: href, title, path } = artefact;
  const time = artefact.time ?? undefined;
  const sections = isMarkdown(path) ? text.split(/^#{1,6} /m).map(withoutMarks) : [text];
  const passages = [
    { href, label: 'Path', time, text: path },
    ...sections.map((section) => ({ href, label: 'Artefact', time, text: section.trim() })),
  ].filter((passage) => passage.text !== '');
  return searchRecords(
    { subject: { ...subjectOf(session), href, title }, passages },
    { ...sessionFacets(session), kind: ['artefact'] },
  );
}

/** Adds a session's artefacts to what is published for it. */
export function addArtefacts(open: OpenSession, output: Required<Output>): void {
  const { id, title: sessionTitle, author, directory, tags, artefacts } = open.session;
  for (const artefact of artefacts) {
    const { route, title, path, excerpt } = artefact;
    const versions = versionsOf(open, artefact);
    const last = versions.at(-1);
    const { files, ...history } = historyOf(route, versions);
    output.pages.push({
      kind: 'artefact',
      route,
      title,
      path,
      excerpt,
      session: { id, title: sessionTitle, author, directory, tags },
      body: last?.text === undefined ? undefined : bodyOf(path, last.text, title),
      isAbandoned: last?.change.branch !== undefined,
      ...history,
      elsewhere: open.elsewhere[route] ?? [],
      citedBy: open.backlinks.flatMap((link) => (link.artefact === route ? link.note : [])),
    });
    for (const [file, text] of files) output.files.set(file, text);
    if (!artefact.isInherited) output.search.push(...recordsOf(open, artefact, last?.text));
  }
}
