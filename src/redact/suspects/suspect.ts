import type { Span } from '../spans.ts';

/** A value that no rule redacts, but that a person should see before it is shared. */
export interface Suspect extends Span {
  kind: 'generated' | 'password' | 'card' | 'telephone';
  /** Higher is likelier. It serves only to order suspects. */
  score: number;
}
