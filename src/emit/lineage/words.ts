// How an edge is put into words, the same on every page and in every export.
import type { Relative } from '../../archive/lineage/families.ts';
import type { Parent } from '../../model/catalogue.ts';
import type { Reason } from '../../model/lineage.ts';
import { formatDate, promptCount } from '../../util/format.ts';
import { cleanText, shorten } from '../../util/text.ts';

export const EDGE_WORDS = {
  fork: {
    name: 'Fork',
    label: 'fork',
    origin: 'Forked from',
    point: 'Fork point',
    departure: 'A fork left here',
    changes: 'Changes since the fork',
  },
  continuation: {
    name: 'Continuation',
    label: 'continuation',
    origin: 'Continues',
    point: 'Continuation',
    departure: 'Continued in',
    changes: 'Changes since it was continued',
  },
  handoff: {
    name: 'Plan hand-off',
    label: 'plan hand-off',
    origin: 'Carries out the plan from',
    point: 'Plan hand-off',
    departure: 'The plan was handed to',
    changes: 'Changes since the hand-off',
  },
  shared: {
    name: 'Shares history',
    label: 'shares history with',
    origin: 'Shares history with',
    point: 'End of the shared history',
    departure: 'History up to here is shared with',
    changes: 'Changes since the shared history',
  },
} satisfies Record<string, EdgeWords>;

interface EdgeWords {
  /** The edge's name, as a heading or a badge. */
  name: string;
  /** On a line between two sessions. */
  label: string;
  /** Before the parent's title. */
  origin: string;
  /** The name of the message at which the child leaves its parent. */
  point: string;
  /** Shown at that message in the parent, before the child's title. */
  departure: string;
  /** A link to what the child changed after that message. */
  changes: string;
}

export type EdgeKind = keyof typeof EDGE_WORDS;

/** An edge whose direction is unknown is only ever described as shared history. */
export function edgeKind({ kind, directionKnown }: Parent): EdgeKind {
  return directionKnown ? kind : 'shared';
}

export function edgeWords(parent: Parent): EdgeWords {
  return EDGE_WORDS[edgeKind(parent)];
}

const EVIDENCE: Record<Reason, string> = {
  'request-stamp': 'Claude Code stamped the copied replies with the session that made them.',
  'fork-stamp': 'The agent recorded which session this one was forked from.',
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

/** The evidence for an edge, as a sentence for the child's page. */
export function describeEvidence(reason: Reason): string {
  return EVIDENCE[reason];
}

const TITLE_LENGTH = 60;

export function boxTitle({ title, shortTitle = title }: Relative, length = TITLE_LENGTH): string {
  return shorten(cleanText(title.length > length ? shortTitle : title), length) || 'Untitled';
}

export function detailOf({ state, startedAt, prompts }: Relative): string {
  if (state === 'absent') return 'Not in the archive';
  if (state === 'withdrawn') return 'Withdrawn';
  return `${formatDate(startedAt)} · ${promptCount(prompts)}`;
}
