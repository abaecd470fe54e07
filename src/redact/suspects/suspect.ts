import type { Span } from '../../util/edits.ts';

/** A value that no rule redacts, but that a person should see before it is shared. */
export interface Suspect extends Span {
  kind: 'generated' | 'password' | 'card' | 'telephone';
  /** Higher is likelier. It serves only to order suspects. */
  score: number;
}

/** Stands for each character of a marker while a text is searched. No suspect holds it. */
export const BLANK = '\ufffc';
