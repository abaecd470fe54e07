import { planOf } from '../../model/actions.ts';
import type { Hunk } from '../../model/hunks.ts';
import { withoutReturns } from '../../util/text.ts';
import type { DocumentChange } from './changes.ts';

export interface Version {
  /** Its id on the artefact's page. */
  anchor: string;
  /** Made by a call, there before the first call, or made outside the session between two. */
  origin: 'call' | 'found' | 'outside';
  /** Undefined when it cannot be known. */
  text: string | undefined;
  /** The call that made it, or else the one that revealed it. */
  change: DocumentChange;
}

function isSame(a: string | undefined, b: string): boolean {
  return a !== undefined && (a === b || withoutReturns(a) === withoutReturns(b));
}

/** Whether the lines that a patch saw are not where `text` has them. */
function contradicts(hunks: Hunk[], text: string): boolean {
  const lines = text.split('\n');
  return hunks.some((hunk) => {
    const start = Number(/\d+/.exec(hunk.header)?.[0]) - 1;
    return hunk.lines
      .filter((line) => /^[ -]/.test(line))
      .some((line, index) => line.slice(1).trim() !== (lines[start + index] ?? '').trim());
  });
}

/** The last version, if nothing speaks against the call having started from it. */
function presumed(last: Version | undefined, { file, branch }: DocumentChange): string | undefined {
  if (last?.text === undefined || file?.movedFrom !== undefined) return undefined;
  // A rewind may or may not have put the file back, and leaves no record of which.
  const wasRewound = last.change.branch !== undefined && last.change.branch !== branch;
  return wasRewound || contradicts(file?.hunks ?? [], last.text) ? undefined : last.text;
}

/** A document's versions, the oldest first. */
export function replay(changes: DocumentChange[]): Version[] {
  const versions: Version[] = [];
  const leftBy = new Map<string | undefined, string | undefined>();
  for (const change of changes) {
    const { call, file } = change;
    const anchor = call.anchor.replace(/^m/, 'v');
    const last = versions.at(-1);
    if (!file) {
      const plan = planOf(call.action) ?? '';
      if (!isSame(last?.text?.trim(), plan.trim()))
        versions.push({ anchor, origin: 'call', text: plan, change });
      continue;
    }

    const recorded = typeof file.original === 'object' ? file.original : undefined;
    const original = recorded && ('text' in recorded ? recorded.text : leftBy.get(recorded.leftBy));
    if (original !== undefined && !isSame(last?.text, original)) {
      // After an edit whose result is unknown, the difference may be that edit's doing.
      const origin = last?.text === undefined ? 'found' : 'outside';
      versions.push({ anchor: `${anchor}-before`, origin, text: original, change });
    }
    const text = file.apply(
      file.original ? original && versions.at(-1)?.text : presumed(last, change),
    );
    leftBy.set(call.result?.uuid, text);
    versions.push({ anchor, origin: 'call', text, change });
  }
  return versions;
}
