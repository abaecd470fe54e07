// One piece of work in a report: a session, or one person's sessions of a family.
import type { Archive, Session } from '../../archive/archive.ts';
import { routes } from '../../model/routes.ts';
import { groupBy } from '../../util/collections.ts';
import { formatDate, plural } from '../../util/format.ts';
import { withShortPaths } from '../../util/paths.ts';
import { shorten, withoutMarks } from '../../util/text.ts';
import { distinctEvents, routeOf, type WorkEvent } from './events.ts';

export interface Line {
  text: string;
  /** The route of its message. */
  href: string;
  /** A document's own page. */
  page?: string | undefined;
}

/** Lines of one kind. */
export interface Group {
  label: string;
  /** How many there are, in words: "3 commits". */
  count: string;
  lines: Line[];
}

export interface Entry extends Line {
  facts: string[];
  /** What was asked and how it ended. */
  story: (Line & { label: string })[];
  groups: Group[];
}

const MOST_LINES = 30;
const ENDING_LENGTH = 100;

/** `rest` is where the lines are that a long list leaves out. */
export function capped(lines: Line[], rest: string): Line[] {
  if (lines.length <= MOST_LINES) return lines;
  const more = { text: `and ${lines.length - MOST_LINES} more`, href: rest };
  return [...lines.slice(0, MOST_LINES), more];
}

function lineOf(event: WorkEvent): Line {
  return { text: event.text, href: routeOf(event), page: event.page };
}

/** A session's title, which leads to where its part of the period starts. */
export function titleLine([first, ...later]: [WorkEvent, ...WorkEvent[]]): Line {
  const start = [first, ...later].find(({ kind }) => kind === 'prompt') ?? first;
  return { text: withShortPaths(first.session.title), href: routeOf(start) };
}

export function bySession(events: WorkEvent[]): [WorkEvent, ...WorkEvent[]][] {
  return [...groupBy(events, ({ session }) => session).values()].flatMap(([first, ...later]) =>
    first ? [[first, ...later]] : [],
  );
}

/** What a session left unfinished is no loose end once another has carried it on. */
function isCarriedOn({ id }: Session, archive: Archive): boolean {
  return (archive.children.get(id) ?? []).some(({ descent }) => descent.parent?.kind !== 'fork');
}

export function isBreak({ kind, session }: WorkEvent, archive: Archive): boolean {
  const isCut = ['interrupted', 'failed', 'stopped', 'unanswered'].includes(kind);
  return isCut && !isCarriedOn(session, archive);
}

function endingLine(events: WorkEvent[], session: Session, archive: Archive): Entry['story'] {
  const { ended, withdrawn } = session.ownBranch;
  const end = events.findLast(
    ({ address, text }) => text === '' && address?.anchor === ended?.address.anchor,
  );
  if (ended && end) {
    const text = shorten(withShortPaths(ended.verdict ?? ended.excerpt ?? ''), ENDING_LENGTH);
    const label = events.some((event) => isBreak(event, archive)) ? 'Broke off' : 'Ended';
    return [{ label, text, href: routes.message(ended.address) }];
  }
  // It went on after the period. If its end was withdrawn instead, no reply may pass for that.
  const reply = events.findLast(({ kind }) => kind === 'reply');
  const isLast = !session.activity.some(({ time }) => time > (events.at(-1)?.time ?? ''));
  return reply && !(isLast && withdrawn.ended) ? [{ label: 'Last said', ...lineOf(reply) }] : [];
}

/** A title is often the start of the first prompt, which then says nothing new. */
function askedLine(events: WorkEvent[], title: string): Entry['story'] {
  const prompt = events.find(({ kind }) => kind === 'prompt');
  const isTitle = (text: string) => withoutMarks(title).includes(withoutMarks(text).slice(0, 30));
  return prompt && !isTitle(prompt.text) ? [{ label: 'Asked', ...lineOf(prompt) }] : [];
}

const RESULTS = [
  ['pull', 'Pull requests', 'pull request'],
  ['commit', 'Committed', 'commit'],
  ['document', 'Wrote', 'document'],
  ['answer', 'Answered', 'question'],
  ['todo', 'Left open', 'to-do'],
] as const;

/** The session that was active last heads the entry, and the results are those of all. */
export function entryOf(events: WorkEvent[], latest: WorkEvent, archive: Archive): Entry {
  const { session } = latest;
  const parts = bySession(events);
  const own = parts.find(([first]) => first.session === session) ?? [latest];
  const title = titleLine(own);
  const rest = parts.length > 1 ? routes.family(session.id) : routes.session(session.id);
  const group = (label: string, noun: string, lines: Line[]): Group | [] =>
    lines.length > 0
      ? { label, count: plural(lines.length, noun), lines: capped(lines, rest) }
      : [];

  const current = events.filter((one) => one.kind !== 'todo' || !isCarriedOn(one.session, archive));
  const relatives = parts
    .filter((part) => part !== own)
    .map((part) => {
      const { text, href } = titleLine(part);
      const [ending] = endingLine(part, part[0].session, archive);
      return { text: ending ? `${text} → ${shorten(ending.text, 80)}` : text, href };
    });
  const files = distinctEvents(events, 'change').length;
  return {
    ...title,
    facts: [formatDate(latest.time), ...(files > 0 ? [`${plural(files, 'file')} changed`] : [])],
    story: [...askedLine(own, title.text), ...endingLine(own, session, archive)],
    groups: [
      ...RESULTS.map(([kind, label, noun]) =>
        group(label, noun, distinctEvents(current, kind).map(lineOf)),
      ),
      group('Family', 'other session', relatives),
    ].flat(),
  };
}
