// What every drawing of a family says, whatever its syntax.
import type { Relative } from '../../archive/lineage/families.ts';
import type { Parent } from '../../model/catalogue.ts';
import { formatDate, promptCount } from '../../model/format.ts';
import { cleanText, shorten } from '../../model/text.ts';

const TITLE_LENGTH = 60;

export interface Edge {
  from: number;
  to: number;
  parent: Parent;
}

export function boxTitle({ title, shortTitle = title }: Relative, length = TITLE_LENGTH): string {
  return shorten(cleanText(title.length > length ? shortTitle : title), length) || 'Untitled';
}

export function detailOf({ state, startedAt, prompts }: Relative): string {
  if (state === 'absent') return 'Not in the archive';
  if (state === 'withdrawn') return 'Withdrawn';
  return `${formatDate(startedAt)} · ${promptCount(prompts)}`;
}

/** The edges with both ends among the nodes, by index. */
export function edgesOf(nodes: Relative[]): Edge[] {
  const positions = new Map(nodes.map(({ id }, at) => [id, at]));
  return nodes.flatMap(({ parent }, to) => {
    const from = parent ? positions.get(parent.id) : undefined;
    return parent && from !== undefined ? [{ from, to, parent }] : [];
  });
}
