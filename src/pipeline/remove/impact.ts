import type { Agent } from '../../agents/agent.ts';
import { agentOf } from '../../sources/agents.ts';
import { callsIn } from '../../agents/calls.ts';
import { commandOf, delegationOf, type Action } from '../../model/actions.ts';
import { messageUuid, threadsOf, type StoredRecord } from '../../model/records.ts';
import {
  collapseSpaces,
  commandIn,
  distinctive,
  fileCalls,
  textsOf,
  wordsIn,
} from '../../store/copies.ts';
import type { Tombstone } from '../../store/layout.ts';
import { readOutputs, readSession, readTombstones } from '../../store/read.ts';
import { share, tombstonesReaching, type SharedTombstones } from '../../store/tombstones.ts';
import { withdraw } from '../../store/withdraw.ts';

/** What a withdrawal removes, and what remains that may reveal it. Messages are named `ID#UUID`. */
export interface Impact {
  /** How many records go from each session. */
  records: Map<string, number>;
  /** How many remaining edits lose their copy of a whole file, in each session. */
  fileCopies: Map<string, number>;
  /** Messages that repeat the withdrawn words. */
  quoting: string[];
  /** Calls that read or changed the same file as a withdrawn call. */
  onSameFile: string[];
}

/** What a call was given to run, write or propose. */
function textsGiven(action: Action): (string | undefined)[] {
  if (action.kind === 'other') return action.texts;
  if (action.kind === 'plan') return [action.proposed];
  if (action.kind !== 'change') return [commandOf(action), delegationOf(action).task];
  return action.files.flatMap(({ edit }) => {
    if (edit.type === 'delete') return [];
    return edit.type === 'replace' ? edit.replacements.map(({ after }) => after) : edit.text;
  });
}

/** Shorter replies, such as "Let me run the tests.", recur in sessions that never saw each other. */
const DISTINCTIVE_REPLY_LENGTH = 80;

/** The texts of withdrawn records that others may quote. */
function quotableTexts(agent: Agent, records: StoredRecord[]): string[] {
  return distinctive([
    ...records.flatMap((record) => [...textsOf(record), ...wordsIn(agent, record)]),
    ...collapseSpaces(callsIn(agent, records).flatMap(({ action }) => textsGiven(action))),
    ...records.flatMap((record) => commandIn(agent, record)?.rest ?? []),
  ]);
}

/**
 * Of a whole session, only its plans and what was said in its own part. Its commands and their
 * results recur in any work on the same project, and what it inherited stays with its ancestors.
 */
function quotableOfSession(
  agent: Agent,
  records: StoredRecord[],
  shared: SharedTombstones,
): string[] {
  const plans = callsIn(agent, records).filter(({ action }) => action.kind === 'plan');
  const own = records.filter((record) => tombstonesReaching(record, shared).length > 0);
  const replies = own.filter(agent.isReply).flatMap(textsOf);
  return distinctive([
    ...quotableTexts(
      agent,
      plans.map(({ record }) => record),
    ),
    ...collapseSpaces(plans.flatMap(({ action }) => textsGiven(action))),
    ...own.flatMap((record) => [...wordsIn(agent, record), commandIn(agent, record)?.rest ?? '']),
    ...replies.filter(({ length }) => length >= DISTINCTIVE_REPLY_LENGTH),
  ]);
}

/** Without JSON's escapes, however deep: a result is often JSON that holds the words as a string. */
function unescaped(text: string): string {
  return text.replace(/\\+([nrt]?)/g, (_, letter) => (letter ? ' ' : '')).replace(/\s+/g, ' ');
}

/** The records that hold one of the texts, themselves or in their saved output. */
function recordsQuoting(
  records: StoredRecord[],
  outputs: Map<string, string>,
  texts: Set<string>,
): StoredRecord[] {
  const wanted = distinctive([...texts].map(unescaped));
  const quotes = (text: string) => {
    const whole = unescaped(text);
    return wanted.some((one) => whole.includes(one));
  };
  const quotingOutputs = [...outputs].flatMap(([name, text]) => (quotes(text) ? name : []));
  return (wanted.length === 0 ? [] : records).filter((record) => {
    const json = JSON.stringify(record);
    return quotes(json) || quotingOutputs.some((name) => json.includes(name));
  });
}

/** A dry run in memory, repeated until no fork of a fork gives a new tombstone. */
export function impactOf(
  store: string,
  relatives: string[],
  id: string,
  tombstone: Tombstone,
): Impact {
  const tombstones = new Map(
    relatives.map((relative) => [relative, readTombstones(store, relative)]),
  );
  tombstones.get(id)?.push(tombstone);
  const shared = share([...tombstones.values()].flat(), new Map());
  const [texts, paths] = [new Set<string>(), new Set<string>()];

  for (;;) {
    const impact: Impact = {
      records: new Map(),
      fileCopies: new Map(),
      quoting: [],
      onSameFile: [],
    };
    let isSettled = true;
    for (const [relative, own] of tombstones) {
      const session = readSession(store, relative);
      const agent = agentOf(session.meta.source);
      const withFileCopy = threadsOf(session).flat().filter(agent.carriesFile);
      const gone = withdraw(agent, session, own, shared);
      for (const found of gone.tombstones) own.push(found);
      share(gone.tombstones, shared);
      isSettled &&= gone.tombstones.length === 0;
      const stripped = withFileCopy.filter((record) => !agent.carriesFile(record)).length;
      if (stripped > 0) impact.fileCopies.set(relative, stripped);
      if (gone.records.length > 0) impact.records.set(relative, gone.records.length);

      const quotable = tombstone.session
        ? quotableOfSession(agent, gone.records, shared)
        : quotableTexts(agent, gone.records);
      for (const text of quotable) texts.add(text);
      for (const path of tombstone.session ? [] : gone.paths) paths.add(path);
      const left = threadsOf(session).flat();
      const name = (record: StoredRecord) => `${relative}#${messageUuid(record)}`;
      for (const record of recordsQuoting(left, readOutputs(store, relative), texts))
        impact.quoting.push(name(record));
      for (const { path, record } of paths.size > 0 ? fileCalls(callsIn(agent, left)) : [])
        if (paths.has(path)) impact.onSameFile.push(name(record));
    }
    if (isSettled) return impact;
  }
}
