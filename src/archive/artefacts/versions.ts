import type { ToolCall, Transcript } from '../../model/transcript.ts';
import { layOut } from '../../transcript/pages.ts';
import { wholeConversation } from '../conversation.ts';
import { homeOfSubagent, type OpenSession } from '../open.ts';
import { byClock, byDocument, changesOf, type DocumentChange } from './changes.ts';
import { replay, type Version } from './replay.ts';
import type { ArtefactSummary } from './summary.ts';

/** For each subagent, the one at the top of its chain: the one that the main conversation started. */
function topAgents({ subagents }: Transcript): Map<string | undefined, string> {
  const tops = new Map<string | undefined, string>();
  for (const { agent, startedBy } of subagents)
    tops.set(agent, tops.get(startedBy?.agent) ?? agent);
  return tops;
}

/** Inherited edits that a fork's own files lack: those before a compaction, and its parent's subagents'. */
function leftBehind(open: OpenSession, own: DocumentChange[]): DocumentChange[] {
  if (open.session.descent.inheritedThrough === null) return [];
  const said = wholeConversation(open);
  const items = new Set(said.map(({ item }) => item));
  const agents = new Set(
    [...items].flatMap((item) => (item.kind === 'call' ? item.subagents : [])),
  );
  const homes = new Set([
    ...said.map(({ session }) => session),
    ...[...agents].map((agent) => homeOfSubagent(open, agent)?.session),
  ]);
  const identity = (call: ToolCall) => call.id ?? call.uuid;
  const seen = new Set(own.map(({ call }) => identity(call)));

  return open.ancestors
    .flatMap(({ id }) => {
      if (!homes.has(id)) return [];
      const transcript = open.transcriptOf(id);
      const tops = topAgents(transcript);
      const changes = changesOf(transcript, layOut(id, transcript).addresses, () => true).filter(
        ({ call, file, address }) =>
          (items.has(call) || agents.has(tops.get(address.agent) ?? '')) &&
          file !== undefined &&
          !seen.has(identity(call)),
      );
      for (const { call } of changes) seen.add(identity(call));
      return changes.toReversed();
    })
    .reverse();
}

const documents = new WeakMap<OpenSession, Map<string, DocumentChange[]>>();

function documentsOf(open: OpenSession): Map<string, DocumentChange[]> {
  const own = changesOf(open.transcript, open.addresses, open.isBorrowed);
  return byDocument(byClock([...leftBehind(open, own), ...own]), open.session.artefactRoot);
}

/** Every version of one of a session's artefacts, the oldest first, through all that it inherited. */
export function versionsOf(open: OpenSession, { file }: ArtefactSummary): Version[] {
  const known = documents.get(open) ?? documentsOf(open);
  documents.set(open, known);
  return replay(known.get(file) ?? []);
}
