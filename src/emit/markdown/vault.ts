// The notes that hold a folder of exported sessions together.
import type { Session } from '../../archive/archive.ts';
import { compare, groupBy } from '../../util/collections.ts';
import { formatDate } from '../../util/format.ts';
import { joinBlocks } from '../mdx/element.ts';
import { escapeInline } from '../prose/literal.ts';
import { originLine } from './document.ts';

export const SESSIONS_FOLDER = 'sessions';

export function indexNote(title: string, sessions: Session[]): string {
  const row = ({ id, title, author, startedAt }: Session) =>
    `- [${escapeInline(title)}](${SESSIONS_FOLDER}/${id}.md), ${escapeInline(author)}, ${formatDate(startedAt)}`;
  const sections = [...groupBy(sessions, ({ place }) => place ?? 'Directory unknown')]
    .sort(([a], [b]) => compare(a, b))
    .flatMap(([place, own]) => [`## ${escapeInline(place)}`, own.map(row).join('\n')]);
  return `${joinBlocks([`# ${escapeInline(title)}`, ...sections])}\n`;
}

/** Stands for an ancestor that is not exported, so that its forks' links lead somewhere. */
export function placeholderNote(session: Session, parent: Session | undefined): string {
  return `${joinBlocks([
    `# ${escapeInline(session.title)}`,
    originLine(session.descent.parent, parent),
    session.isWithdrawn
      ? 'This session was withdrawn.'
      : `The filters of this export left this session out. To read it, run \`stemma export ${session.id}\`.`,
  ])}\n`;
}
