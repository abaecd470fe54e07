import type { Reason } from '../../archive/lineage/claim.ts';
import type { Parent } from '../../model/catalogue.ts';

const EVIDENCE: Record<Reason, string> = {
  'request-stamp': 'Claude Code stamped the copied replies with the session that made them.',
  'fork-stamp': 'Claude Code marked the copied messages with the session they were forked from.',
  'continued-in': 'The earlier session records that it was continued in this one.',
  'carried-id':
    'This session opens with a message that still carries the id of the earlier session.',
  'plan-path': 'The plan that this session was given names the session in which it was made.',
  'earlier-replies': 'Both sessions hold the same replies, and the other dates them earlier.',
  'queue-lines':
    'Both sessions hold the same messages, and only the other was taking input when they were written.',
  'background-copy':
    'Both sessions hold the same messages, and here they are marked as copied to the background.',
  prefix: 'This session repeats the other up to its last message, and goes on from there.',
  'shared-history':
    'Both sessions hold the same messages, but nothing shows for certain that one was copied from the other, or which way.',
};

const KINDS: Record<Parent['kind'], string> = {
  fork: 'fork',
  continuation: 'continuation',
  handoff: 'plan hand-off',
};

/** How an edge is known, as a sentence for the child's page. */
export function describeEvidence(reason: Reason): string {
  return EVIDENCE[reason];
}

export function edgeLabel(parent: Parent): string {
  return parent.directionKnown ? KINDS[parent.kind] : 'shares history with';
}
