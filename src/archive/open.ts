import type { Transcript } from '../model/transcript.ts';
import { outputFinder, readSession } from '../store/read.ts';
import { layOut, type Layout } from '../transcript/pages.ts';
import { readTranscript } from '../transcript/transcript.ts';
import type { SessionContext } from './context.ts';
import { ownershipOf, type Ownership } from './inheritance.ts';

/** A session with its body loaded. Only one or two are open at a time. */
export interface OpenSession extends SessionContext, Layout, Ownership {
  store: string;
  transcript: Transcript;
  /** An ancestor's transcript, read when it is first asked for. */
  transcriptOf: (id: string) => Transcript;
}

export function openSession(store: string, context: SessionContext): OpenSession {
  const { session, ancestors } = context;
  const findOutput = outputFinder(store, [session.id, ...ancestors.map(({ id }) => id)]);
  const loaded = new Map<string, Transcript>();
  const transcriptOf = (id: string) => {
    const transcript = loaded.get(id) ?? readTranscript(readSession(store, id), findOutput);
    loaded.set(id, transcript);
    return transcript;
  };
  const transcript = transcriptOf(session.id);
  return {
    ...context,
    ...layOut(session.id, transcript),
    ...ownershipOf(transcript, session.descent),
    store,
    transcript,
    transcriptOf,
  };
}

/** The session that holds a subagent: this one, or the ancestor that it stayed with. */
export function homeOfSubagent(
  { session, ancestors }: SessionContext,
  agent: string,
): { session: string; agent: string; title: string } | undefined {
  for (const { id, subagents } of [session, ...ancestors]) {
    const title = subagents.find((candidate) => candidate.id === agent)?.title;
    if (title !== undefined) return { session: id, agent, title };
  }
  return undefined;
}
