import { groupBy } from '../model/collections.ts';
import { shortId } from '../model/format.ts';
import type { Descent } from './lineage/resolve.ts';
import type { Summary } from './summary.ts';

/** The sessions with a parent whose given title is also that of another in their family. */
export function namesakes(parentsFirst: { summary: Summary; descent: Descent }[]): Set<string> {
  const roots = new Map<string, string>();
  for (const { summary, descent } of parentsFirst) {
    const above = descent.parent?.id ?? summary.id;
    roots.set(summary.id, roots.get(above) ?? above);
  }
  const groups = groupBy(parentsFirst, ({ summary }) =>
    [roots.get(summary.id), summary.givenTitle].join('/'),
  );
  const shared = [...groups.values()].filter((group) => group.length > 1).flat();
  return new Set(shared.flatMap(({ summary, descent }) => (descent.parent ? summary.id : [])));
}

/** A fork inherits its parent's title, so its first own prompt tells the two apart. */
export function titleOf(
  { givenTitle, promptTitle, lacksMain, isWithdrawn, id }: Summary,
  isShared: boolean,
): string {
  if (isWithdrawn) return 'A withdrawn session';
  if (lacksMain) return `Subagents of session ${shortId(id)}`;
  if (givenTitle && promptTitle && isShared) return `${givenTitle}: ${promptTitle}`;
  return givenTitle ?? promptTitle ?? `Session ${shortId(id)}`;
}
