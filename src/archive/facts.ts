import type { StoredSession } from '../store/read.ts';
import { repliesOf, type ReplyUsage } from '../transcript/usage.ts';
import { ruleSubjectOf, type RuleSubject } from './exclusion.ts';
import { lineageFacts, type LineageFacts } from './lineage/facts.ts';
import { summarise, type Summary } from './summary.ts';

/** What can be known of a session without looking at any other. */
export interface SessionFacts {
  lineage: LineageFacts;
  replies: ReplyUsage[];
  ruleSubject: RuleSubject;
  /** Right for a session that inherits nothing and that nothing links into. */
  summary: Summary;
}

export function factsOf(session: StoredSession): SessionFacts {
  return {
    lineage: lineageFacts(session.id, session.main),
    replies: repliesOf(session),
    ruleSubject: ruleSubjectOf(session.id, session),
    summary: summarise(session),
  };
}
