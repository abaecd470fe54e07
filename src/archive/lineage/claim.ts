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
