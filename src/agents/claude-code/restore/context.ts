// What a compaction left in the model's context.
import { asObject, asString } from '../../../util/json.ts';
import type { Step } from '../../agent.ts';

/** The last boundary and what follows it, with the earlier messages that it kept word for word. */
export function sinceCompaction(path: Step[]): Step[] {
  const start = path.findLastIndex(({ record }) => record.subtype === 'compact_boundary');
  if (start === -1) return path;
  const [earlier, later] = [path.slice(0, start), path.slice(start)];
  const indexIn = (steps: Step[], uuid: unknown) =>
    steps.findIndex(({ record }) => record.uuid === (asString(uuid) ?? ''));

  const { preservedMessages, preservedSegment } = later[0]?.record.compactMetadata ?? {};
  const { uuids, headUuid, tailUuid, anchorUuid } = {
    ...asObject(preservedSegment),
    ...asObject(preservedMessages),
  };
  const head = indexIn(earlier, headUuid);
  const segment = head === -1 ? [] : earlier.slice(head, indexIn(earlier, tailUuid) + 1);
  const kept = Array.isArray(uuids)
    ? earlier.filter(({ record }) => uuids.includes(record.uuid ?? ''))
    : segment;
  const anchor = indexIn(later, anchorUuid);
  return anchor === -1 ? later : later.toSpliced(anchor + 1, 0, ...kept);
}
