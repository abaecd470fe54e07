// What a session holds that Stemma does not know. The summary counts it, so that a change of format
// is noticed before readers are misled by it.
import type { Agent } from '../../agents/agent.ts';
import { threadsOf, unknownBlocksOf, type SessionRecords } from '../../model/records.ts';

/** As `block NAME`, `tag NAME` or `origin NAME`, once for each occurrence. Not redacted. */
export function unknownNamesIn(agent: Agent, session: SessionRecords): string[] {
  return threadsOf(session)
    .flat()
    .flatMap((record) => [
      ...unknownBlocksOf(record).map((type) => `block ${type}`),
      ...agent.unknownNamesIn(record),
    ])
    .map((name) => (/^\w+ [\w.-]{1,40}$/.test(name) ? name : name.replace(/ [^]*/, ' other')));
}
