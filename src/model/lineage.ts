// What one session's records say about where it came from, in terms that hold for any agent.

/** A reply takes several records: the first is a `reply`, and the others are `more`. */
export type Role = 'prompt' | 'reply' | 'more' | 'boundary' | 'result' | 'other';

/** One visible record of a session, cut to what lineage needs. */
export interface Line {
  uuid: string;
  role: Role;
  time?: number;
  /** Its uuid in the session it was copied from, where the copy got a new one. */
  origin?: string;
  /** Part of a reply that has text for the reader, and not only calls or thinking. */
  hasText?: true;
  background?: true;
  withdrawn?: true;
}

/** The evidence of kinship that an agent recorded. */
export interface LineageHints {
  /** The sessions that copied messages are stamped with, the stamp on the latest line first. */
  stamps: Claim<RecordedReason>[];
  /** The file opens with records that still carry another session's id. */
  carriedId?: Claim<RecordedReason> | undefined;
  /** No record bears the session's own id, so its file may merely have been renamed. */
  lacksOwnId?: boolean;
  /** The index of the last plan prompt, and the session that the prompt says made the plan. */
  plan?: { at: number; id?: string | undefined } | undefined;
  /** The sessions in which this session says that it was continued. */
  continuedIn: string[];
  /** The time of the first queue record. Queue records are never copied, so this dates the session. */
  firstQueuedAt?: number | undefined;
  /** The first queue record comes before every reply. */
  opensWithQueue?: boolean;
}

export interface LineageFacts extends LineageHints {
  id: string;
  lines: Line[];
}

/**
 * A prompt, reply or compaction. Only these prove kinship, as unrelated sessions can share an
 * injected record, uuid and all.
 */
export function isMessageLine({ role }: Line): boolean {
  return role !== 'result' && role !== 'other';
}

export function isPromptOrReply(line: Line): boolean {
  return isMessageLine(line) && line.role !== 'boundary';
}

export function isReplyLine({ role }: Line): boolean {
  return role === 'reply' || role === 'more';
}

const RECORDED = [
  'request-stamp',
  'fork-stamp',
  'continued-in',
  'carried-id',
  'plan-path',
] as const;

export type RecordedReason = (typeof RECORDED)[number];

/** `shared-history` is what is left when nothing tells the original from the copy. */
export type InferredReason =
  'earlier-replies' | 'queue-lines' | 'background-copy' | 'prefix' | 'shared-history';

export type Reason = RecordedReason | InferredReason;

/** One reason to take `parent` for a session's parent. */
export interface Claim<R extends Reason = Reason> {
  parent: string;
  reason: R;
  /** The index of the child's last line that this claim shows to be a copy, or -1. */
  through: number;
}

export function isRecorded(reason: Reason): boolean {
  return RECORDED.some((recorded) => recorded === reason);
}

export function isDirected(reason: Reason): boolean {
  return reason !== 'shared-history';
}
