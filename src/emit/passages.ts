// The passages of a session that search can find.
import { isMarkdown, type ArtefactSummary } from '../archive/artefacts/summary.ts';
import { versionsOf } from '../archive/artefacts/versions.ts';
import type { SessionContext } from '../archive/context.ts';
import { pathAndAbove } from '../archive/directories.ts';
import type { OpenSession } from '../archive/open.ts';
import type { SearchOptions } from '../config/schema.ts';
import { routes } from '../model/routes.ts';
import { isSpoken, type Item } from '../model/transcript.ts';
import type { Facets, Passage, Subject } from '../search/entry.ts';
import { searchRecords, type SearchRecord } from '../search/records.ts';
import { everyThread, itemsOf } from '../transcript/transcript.ts';
import { distinct } from '../util/collections.ts';
import { withoutMarks } from '../util/text.ts';
import { messageText, plainText } from './text.ts';
import { speakerOf, Views } from './views.ts';

function passagesOf(
  open: OpenSession,
  options: SearchOptions,
  views: Views,
): Record<'session' | 'subagent', Passage[]> {
  const { session, transcript } = open;
  // A task and its report are in the subagent's thread as well as in the call that started it.
  const inSubagents = new Set(
    transcript.subagents
      .flatMap(itemsOf)
      .flatMap((item) => (isSpoken(item) ? plainText(item.text.trim()).trim() : [])),
  );

  const describe = (item: Item, subagent: string | undefined): [label: string, text: string] => {
    if (item.kind === 'thinking' && !options.thinking) return ['', ''];
    // A report is found at its call, if that is a subagent's and is indexed in this session.
    const call = item.kind === 'notice' ? item.call : undefined;
    if (call && views.call(call).prominent && !open.isBorrowed(call, transcript.main))
      return ['', ''];
    const { words, toolOutput, failure = [] } = messageText(item, views);
    const parts = [...words, ...(options.toolOutput && toolOutput ? [toolOutput()] : failure)];
    if (item.kind === 'thinking') return ['Thinking', parts.join('')];
    if (item.kind === 'notice') return [item.label, parts.join('')];
    if (item.kind === 'message' && subagent === undefined && inSubagents.has(parts.join('').trim()))
      return ['', ''];
    if (item.kind !== 'call') return [speakerOf(item, session, subagent), parts.join('')];
    const { label, subject, prominent } = views.call(item);
    const own = prominent ? parts.filter((part) => !inSubagents.has(part.trim())) : parts;
    // The subject usually repeats the start of another part, and is then not indexed twice.
    const start = subject.replace(/…$/, '').trim();
    const isRepeated = own.some((part) => part.replace(/\s+/g, ' ').includes(start));
    return [label, distinct(isRepeated ? own : [subject, ...own]).join('\n')];
  };

  const [main = [], ...agents] = everyThread(transcript).map((thread) =>
    itemsOf(thread).flatMap((item): Passage[] => {
      const address = open.addresses.get(item);
      if (!address || open.isBorrowed(item, thread)) return [];
      const [label, text] = describe(item, thread.agent);
      const passage = { href: routes.message(address), label, time: item.time, text: text.trim() };
      return passage.text ? [passage] : [];
    }),
  );
  // A title that was made from the first prompt is found as that prompt.
  const titles = session.givenTitle === null ? [] : [session.givenTitle];
  const time = session.startedAt ?? undefined;
  const href = routes.session(session.id);
  const commits = session.work.commits.map(({ hash, subject, address, time }): Passage => ({
    href: routes.message(address),
    label: 'Commit',
    kind: 'commit',
    time,
    text: `${hash} ${subject}`,
  }));
  return {
    session: [
      { href, label: 'Session', kind: 'session', time, text: session.id },
      ...titles.map((text) => ({ href, label: 'Title', time, text })),
      ...main,
      ...commits,
    ],
    subagent: agents.flat(),
  };
}

type SessionInfo = SessionContext['session'];

/** The filter values for a session's search records, and for those of its artefacts. */
export function sessionFacets(session: SessionInfo): Facets {
  return {
    directory: distinct(distinct([session.place, session.pathPlace]).flatMap(pathAndAbove)),
    author: [session.author],
    source: [session.source],
    model: session.models,
    branch: session.branches,
    tag: session.tags,
  };
}

function subjectOf({ id, title, directory, author }: SessionInfo): Subject {
  return { href: routes.session(id), session: id, title, directory, author };
}

function artefactRecords(open: OpenSession, artefact: ArtefactSummary): SearchRecord[] {
  const { route: href, title, path } = artefact;
  const text = versionsOf(open, artefact).at(-1)?.text ?? '';
  const time = artefact.time ?? undefined;
  const sections = isMarkdown(path) ? text.split(/^#{1,6} /m).map(withoutMarks) : [text];
  const passages = [
    { href, label: 'Path', time, text: path },
    ...sections.map((section) => ({ href, label: 'Artefact', time, text: section.trim() })),
  ].filter((passage) => passage.text !== '');
  return searchRecords(
    { subject: { ...subjectOf(open.session), href, title, kind: 'artefact', path }, passages },
    { ...sessionFacets(open.session), kind: ['artefact'] },
  );
}

/** The search records of a session, its subagents and its artefacts. */
export function sessionRecords(
  open: OpenSession,
  options: SearchOptions,
  views = new Views(open.session.directory),
): SearchRecord[] {
  const { session } = open;
  const [subject, found] = [subjectOf(session), passagesOf(open, options, views)];
  return [
    ...(['session', 'subagent'] as const).flatMap((kind) =>
      searchRecords(
        { subject, passages: found[kind] },
        { ...sessionFacets(session), kind: [kind] },
      ),
    ),
    ...session.artefacts.flatMap((one) => (one.isInherited ? [] : artefactRecords(open, one))),
  ];
}
