import type { Parent } from '../../model/catalogue.ts';

const PHRASES = {
  fork: 'Forked from',
  continuation: 'Continues',
  handoff: 'Carries out the plan from',
};

/** The words that lead up to a parent's title. */
export function originPhrase(parent: Parent): string {
  return parent.directionKnown ? PHRASES[parent.kind] : 'Shares history with';
}

/** What to call the place at which a session leaves its parent. */
export function departureLabel({ kind, directionKnown }: Parent): string {
  if (!directionKnown) return 'End of the shared history';
  return { fork: 'Fork point', continuation: 'Continuation', handoff: 'Plan hand-off' }[kind];
}
