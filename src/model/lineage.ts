// What one session's records say about where it came from, in terms that hold for any agent.

/** A reply takes several lines: the first is a `reply`, the others are `more`. */
export type Role = 'prompt' | 'reply' | 'more' | 'boundary' | 'result' | 'other';

export interface Line {
  uuid: string;
  role: Role;
  time?: number;
  /** Its uuid in the session it was copied from, where the copy got a new one. */
  origin?: string;
  /** A reply's line with words for the reader, not only calls or thinking. */
  worded?: true;
  background?: true;
  withdrawn?: true;
}

/** The evidence of kinship that an agent recorded. */
export interface LineageHints {
  /** The sessions that its copied messages are stamped with, the one that explains most first. */
  stamps: Claim<RecordedReason>[];
  /** The file opens with records that still carry another session's id. */
  carriedId?: Claim<RecordedReason> | undefined;
  /** No record bears the session's own id, so its file may merely have been renamed. */
  lacksOwnId?: boolean;
  /** The line of its last plan prompt, and the session that this says the plan was made in. */
  plan?: { at: number; id?: string | undefined } | undefined;
  /** The sessions that it says it was continued in. */
  continuedIn: string[];
  /** When it first took input. A copy of a session has only its own queue records. */
  firstQueuedAt?: number | undefined;
  /** That record stands before every reply. */
  opensWithQueue?: boolean;
}

export interface LineageFacts extends LineageHints {
  id: string;
  lines: Line[];
}

/** Only these prove kinship: unrelated sessions can share an injected record, uuid and all. */
export function isLandmark({ role }: Line): boolean {
  return role !== 'result' && role !== 'other';
}

export function isSpoken(line: Line): boolean {
  return isLandmark(line) && line.role !== 'boundary';
}

export function isReplyLine({ role }: Line): boolean {
  return role === 'reply' || role === 'more';
}

export type RecordedReason =
  'request-stamp' | 'fork-stamp' | 'continued-in' | 'carried-id' | 'plan-path';

/** `shared-history` is what is left when nothing tells the original from the copy. */
export type InferredReason =
  'earlier-replies' | 'queue-lines' | 'background-copy' | 'prefix' | 'shared-history';

export type Reason = RecordedReason | InferredReason;

/** A case for one session being another's parent. */
export interface Claim<R extends Reason = Reason> {
  parent: string;
  reason: R;
  /** The index of the child's last line that it shows to be a copy, or -1. */
  through: number;
}

const RECORDED = new Set<Reason>([
  'request-stamp',
  'fork-stamp',
  'continued-in',
  'carried-id',
  'plan-path',
]);

export function isRecorded(reason: Reason): boolean {
  return RECORDED.has(reason);
}

export function isDirected(reason: Reason): boolean {
  return reason !== 'shared-history';
}
