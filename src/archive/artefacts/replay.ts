import { planOf } from '../../transcript/calls/plan.ts';
import { asString } from '../../util/json.ts';
import { contradicts, textAfter, withoutReturns } from './apply.ts';
import type { Change } from './changes.ts';

export interface Version {
  /** Its id on the artefact's page. */
  anchor: string;
  /** Made by a call, there before the first call, or made outside the session between two. */
  origin: 'call' | 'found' | 'outside';
  /** Undefined when it cannot be known. */
  text: string | undefined;
  /** The call that made it, or else the one that revealed it. */
  change: Change;
}

function isSame(a: string | undefined, b: string): boolean {
  return a !== undefined && (a === b || withoutReturns(a) === withoutReturns(b));
}

/** The last version, if nothing speaks against the call having started from it. */
function presumed(last: Version | undefined, { call, branch }: Change): string | undefined {
  if (last?.text === undefined) return undefined;
  // A rewind may or may not have put the file back, and leaves no record of which.
  const wasRewound = last.change.branch !== undefined && last.change.branch !== branch;
  return wasRewound || contradicts(call, last.text) ? undefined : last.text;
}

/** A document's versions, the oldest first. */
export function replay(changes: Change[]): Version[] {
  const versions: Version[] = [];
  const leftBy = new Map<string | undefined, string | undefined>();
  for (const change of changes) {
    const { call } = change;
    const anchor = call.anchor.replace(/^m/, 'v');
    const last = versions.at(-1);
    const plan = planOf(call);
    if (plan !== undefined) {
      if (!isSame(last?.text?.trim(), plan.trim()))
        versions.push({ anchor, origin: 'call', text: plan, change });
      continue;
    }

    const { originalFile, originalFileAfter, originalFileWithdrawn } = call.result?.twin ?? {};
    const earlier = asString(originalFileAfter);
    // An empty `originalFile` is also what a new file, or one too large to record, has.
    const recorded = asString(originalFile) === '' ? undefined : asString(originalFile);
    const original = earlier === undefined ? recorded : leftBy.get(earlier);
    if (original !== undefined && !isSame(last?.text, original)) {
      // After an edit whose result is unknown, the difference may be that edit's doing.
      const origin = last?.text === undefined ? 'found' : 'outside';
      versions.push({ anchor: `${anchor}-before`, origin, text: original, change });
    }
    const isRecorded = (earlier ?? recorded ?? originalFileWithdrawn) !== undefined;
    const before = isRecorded ? original && versions.at(-1)?.text : presumed(last, change);
    const text = textAfter(call, before);
    leftBy.set(call.result?.uuid, text);
    versions.push({ anchor, origin: 'call', text, change });
  }
  return versions;
}
