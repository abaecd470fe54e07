// Reads the addresses that start at the site's root, as people type them or copy them from a page.
import type { Archive } from '../../archive/archive.ts';
import { citedSession, type Target } from '../../archive/notes/citation.ts';

const SECTION =
  /^\/(?:sessions|artefacts|notes|lineage|directories|weeks|files|commits|pull-requests|usage|search)(?:[/?#]|$)/;

/** The base may have a section's name, as `/notes/` does. Then what follows it decides. */
function withoutBase(address: string, base: string): string {
  if (!`${address}/`.startsWith(base)) return address;
  const rest = `/${address.slice(base.length)}`;
  return SECTION.test(address) && !SECTION.test(rest) ? address : rest;
}

const THREAD =
  /^\/sessions\/([^/?#~]+?)(?<!\.(?:md|diff|html|json))(?:(?:\/(?:agents\/[^/]+\/)?(?:\d+\/)?)?#(m-.+)|\/?)$/;

/** What an address cites, if it is that of a session or a message. */
export function targetAt(address: string, base: string): Target | undefined {
  const [, session, message] = THREAD.exec(withoutBase(address, base)) ?? [];
  if (session === undefined) return undefined;
  return { kind: 'session', session, ...(message && { messages: { from: message, to: message } }) };
}

const SESSION_ID =
  /(?<=^\/(?:sessions|artefacts|lineage)\/)[^/?#]+?(?=(?:\.md|\.diff)?(?:[/?#]|$))/;

/** An address as a route, with no base and with any session's id in full. It may lead nowhere. */
export function routeAt(address: string, base: string, archive: Archive): string {
  return withoutBase(address, base).replace(SESSION_ID, (typed) => {
    const session = citedSession(archive, typed);
    return 'fault' in session ? typed : session.id;
  });
}
