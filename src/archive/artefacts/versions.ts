// Works out every version of a document by replaying the calls that changed it.
import { planOf } from '../../model/actions.ts';
import type { Hunk } from '../../model/hunks.ts';
import type { ToolCall, Transcript } from '../../model/transcript.ts';
import { MARKER_START } from '../../redact/marker.ts';
import { layOut } from '../../transcript/pages.ts';
import { memoised } from '../../util/collections.ts';
import { withoutReturns } from '../../util/text.ts';
import { homeOfSubagent, wholeConversation, type OpenSession } from '../open.ts';
import { byClock, byDocument, changesOf, type DocumentChange } from './changes.ts';
import type { ArtefactSummary } from './summary.ts';

export interface Version {
  /** Its id on the artefact's page. */
  anchor: string;
  /** The id that it would have if no read had shown it, and only the next call's record did. */
  alias?: string;
  /** A call made it, it was there before the first call, or it was changed outside the session. */
  origin: 'call' | 'found' | 'outside';
  /** Undefined when it cannot be known. */
  text: string | undefined;
  /** The text that its call started from, if a call made it and that is known. */
  before?: string | undefined;
  /** The call that made it, or else the one that revealed it. */
  change: DocumentChange;
}

function isSame(a: string | undefined, b: string): boolean {
  return a !== undefined && (a === b || withoutReturns(a) === withoutReturns(b));
}

/** A listing may lose the last line break, and its line numbers can change what gets redacted. */
function showsNews(read: string, known: string | undefined): boolean {
  if (known === undefined) return true;
  return !isSame(known.trimEnd(), read.trimEnd()) && !`${read}${known}`.includes(MARKER_START);
}

/** Whether the lines that a patch saw are not where `text` has them. */
function contradicts(hunks: Hunk[], text: string): boolean {
  const lines = text.split('\n');
  return hunks.some((hunk) => {
    const start = Number(/\d+/.exec(hunk.header)?.[0]) - 1;
    // A hunk without line numbers is looked for when it is applied.
    if (Number.isNaN(start)) return false;
    return hunk.lines
      .filter((line) => /^[ -]/.test(line))
      .some((line, index) => line.slice(1).trim() !== (lines[start + index] ?? '').trim());
  });
}

/** The last version's text, unless something suggests that the call did not start from it. */
function presumed(last: Version | undefined, { file, branch }: DocumentChange): string | undefined {
  if (last?.text === undefined || file?.movedFrom !== undefined) return undefined;
  // A rewind may or may not have put the file back, and leaves no record of which.
  const wasRewound = last.change.branch !== undefined && last.change.branch !== branch;
  return wasRewound || contradicts(file?.hunks ?? [], last.text) ? undefined : last.text;
}

/** A document's versions, the oldest first. */
export function replay(changes: DocumentChange[]): Version[] {
  const versions: Version[] = [];
  let hasRead = false;
  const leftBy = new Map<string | undefined, string | undefined>();
  for (const change of changes) {
    const { call, file, read } = change;
    const anchor = call.anchor.replace(/^m/, 'v');
    const last = versions.at(-1);
    // After an edit whose result is unknown, a difference may be that edit's doing.
    const origin = last?.text === undefined ? 'found' : 'outside';
    if (read) {
      if (!showsNews(read.text, last?.text)) continue;
      hasRead = true;
      versions.push({ anchor, origin, text: read.text, change });
      continue;
    }
    if (!file) {
      const plan = planOf(call.action) ?? '';
      if (!isSame(last?.text?.trim(), plan.trim()))
        versions.push({ anchor, origin: 'call', text: plan, change });
      continue;
    }

    const recorded = typeof file.original === 'object' ? file.original : undefined;
    const original = recorded && ('text' in recorded ? recorded.text : leftBy.get(recorded.leftBy));
    if (original !== undefined) {
      // The call's own record of a text is exact, where a read has lost its line ends.
      if (last?.change.read && !showsNews(original, last.text)) last.text = original;
      const before = `${anchor}-before`;
      if (!last || !isSame(last.text, original))
        versions.push({ anchor: before, origin, text: original, change });
      else if (hasRead && recorded && 'text' in recorded) last.alias = before;
    }
    const start = file.original ? original && versions.at(-1)?.text : presumed(last, change);
    const text = file.apply(start);
    leftBy.set(call.result?.uuid, text);
    versions.push({ anchor, origin: 'call', text, before: file.isNew ? '' : start, change });
  }
  return versions;
}

/** For each subagent, the top of its chain: the subagent that the main conversation started. */
function topSubagents({ subagents }: Transcript): Map<string | undefined, string> {
  const tops = new Map<string | undefined, string>();
  for (const { agent, startedBy } of subagents)
    tops.set(agent, tops.get(startedBy?.agent) ?? agent);
  return tops;
}

/** Inherited edits that a fork's files lack: from before a compaction, or by a parent's subagent. */
function editsInAncestors(open: OpenSession, own: DocumentChange[]): DocumentChange[] {
  if (open.session.descent.inheritedThrough === null) return [];
  const history = wholeConversation(open);
  const items = new Set(history.map(({ item }) => item));
  const started = new Set(
    [...items].flatMap((item) => (item.kind === 'call' ? item.subagents : [])),
  );
  const homes = new Set([
    ...history.map(({ session }) => session),
    ...[...started].map((agent) => homeOfSubagent(open, agent)?.session),
  ]);
  const identity = (call: ToolCall) => call.id ?? call.uuid;
  const seen = new Set(own.map(({ call }) => identity(call)));

  return open.ancestors
    .flatMap(({ id }) => {
      if (!homes.has(id)) return [];
      const transcript = open.transcriptOf(id);
      const tops = topSubagents(transcript);
      const changes = changesOf(transcript, layOut(id, transcript).addresses, () => true).filter(
        ({ call, file, read, address }) =>
          (items.has(call) || started.has(tops.get(address.agent) ?? '')) &&
          (file ?? read) !== undefined &&
          !seen.has(identity(call)),
      );
      for (const { call } of changes) seen.add(identity(call));
      return changes.toReversed();
    })
    .reverse();
}

/** By whole path, the calls that changed or showed each file, inherited ones too. */
export const changesByFile = memoised((open: OpenSession): Map<string, DocumentChange[]> => {
  const own = changesOf(open.transcript, open.addresses, open.isBorrowed);
  return byDocument(byClock([...editsInAncestors(open, own), ...own]), open.session.artefactRoot);
});

/** Every version of one of a session's artefacts, inherited ones too, the oldest first. */
export function versionsOf(open: OpenSession, { file }: ArtefactSummary): Version[] {
  return replay(changesByFile(open).get(file) ?? []);
}
