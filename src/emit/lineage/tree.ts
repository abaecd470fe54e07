import type { Family, Member } from '../../archive/lineage/families.ts';
import { shortId } from '../../util/format.ts';
import { boxTitle, detailOf, edgeWords } from './words.ts';

/** Deeper levels are numbered instead of indented, to keep a long chain on the screen. */
const INDENTED_LEVELS = 12;

function describeMember(member: Member, isCurrent: boolean): string {
  const { id, parent } = member;
  const edge =
    parent && edgeWords(parent).label + (parent.evidence === 'inferred' ? ', inferred' : '');
  const details = edge ? `${edge} · ${detailOf(member)}` : detailOf(member);
  return `${shortId(id)}  ${boxTitle(member)}  (${details})${isCurrent ? '  ← this session' : ''}`;
}

export function toTextTree({ members }: Family, current?: string): string {
  const lastChildren = new Map(members.map(({ id, parent }) => [parent?.id, id]));
  const rails: string[] = [];
  const rows = members.map((member) => {
    const { id, parent, depth } = member;
    const text = describeMember(member, id === current);
    if (depth === 0) return text;
    const isLast = lastChildren.get(parent?.id) === id;
    const indent = rails.slice(0, Math.min(depth - 1, INDENTED_LEVELS)).join('');
    rails[depth - 1] = isLast ? '   ' : '│  ';
    const level = depth > INDENTED_LEVELS ? `[level ${depth}] ` : '';
    return `${indent}${isLast ? '└─' : '├─'} ${level}${text}`;
  });
  return `${rows.join('\n')}\n`;
}
