// Which lines of `withdrawn.jsonl` stand for a record, and which records a line reaches.
import { hash } from '../model/hash.ts';
import { isCaveat, keyOf, type StoredRecord } from '../model/records.ts';
import { withoutForkSuffix } from './copies.ts';
import type { Mark } from './layout.ts';
import { holdsContent } from './skeleton.ts';
import type { SharedMarks } from './withdrawals.ts';

export function markOf(record: StoredRecord): Mark {
  // Unrelated sessions can open with one and the same caveat.
  if (record.uuid === undefined || isCaveat(record)) return { key: keyOf(record) };
  return {
    key: record.uuid,
    copies: true,
    timestamp: record.timestamp,
    messageId: record.message?.id,
  };
}

/** An SDK fork renews the uuid of a record that wraps a subagent's message, but not the message's. */
export function marksOf(record: StoredRecord): Mark[] {
  const wrapped = record.data?.message;
  return wrapped?.uuid === undefined ? [markOf(record)] : [markOf(record), markOf(wrapped)];
}

/** A fork copies its parent's title and pull requests, which have no ids, so a digest stands for each. */
function labelKey({ customTitle, prUrl }: StoredRecord): string | undefined {
  const label = customTitle === undefined ? prUrl : withoutForkSuffix(customTitle);
  return label ? `label/${hash(label, 8)}` : undefined;
}

/** An SDK fork's message has a new uuid, and is the same message as the one it was copied from. */
export function originMarks({ uuid, forkedFrom }: StoredRecord): Mark[] {
  const key = forkedFrom?.messageUuid;
  return key === undefined || key === uuid ? [] : [{ key, copies: true }];
}

/** The marks, made in any session, that a record is a copy of. */
export function marksReaching(record: StoredRecord, shared: SharedMarks): Mark[] {
  const { uuid = '', timestamp, message, forkedFrom, data } = record;
  const isSame = (mark: Mark) =>
    mark.timestamp === undefined ||
    mark.timestamp === timestamp ||
    (message?.id !== undefined && mark.messageId === message.id);
  return [
    ...(shared.get(uuid)?.filter(isSame) ?? []),
    ...(shared.get(forkedFrom?.messageUuid ?? '') ?? []),
    ...(data?.message ? marksReaching(data.message, shared) : []),
  ];
}

/** `parts` are those of withdrawn sessions that the record's own session has copied from. */
export function isCopiedLabel(
  record: StoredRecord,
  shared: SharedMarks,
  parts: Set<string>,
): boolean {
  return shared.get(labelKey(record) ?? '')?.some(({ part = '' }) => parts.has(part)) ?? false;
}

/** What was inherited stays with the ancestors, so only the session's own part is marked. */
export function ownPart(main: StoredRecord[], after: string | undefined): Mark[] {
  const last = main.findIndex(({ uuid }) => after !== undefined && uuid === after);
  const own = after !== undefined && last === -1 ? [] : main.slice(last + 1);
  const part = own.find(({ uuid }) => uuid)?.uuid;
  const labels = main
    .flatMap((record) => labelKey(record) ?? [])
    .map((key): Mark => ({ key, copies: true }));
  return [...own.filter(holdsContent).flatMap(marksOf), ...labels].flatMap((mark) =>
    mark.copies ? { ...mark, part } : [],
  );
}
