import type { Agent } from '../../agents/agent.ts';
import { agentOf } from '../../agents/agents.ts';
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
import { readSession, readTombstones } from '../../store/read.ts';
import { share } from '../../store/tombstones.ts';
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

/** The texts that others may quote. Of a whole session only a plan is: a hand-off repeats it. */
function quotableTexts(agent: Agent, withdrawn: StoredRecord[], isWholeSession: boolean): string[] {
  const calls = callsIn(agent, withdrawn).filter(
    ({ action }) => !isWholeSession || action.kind === 'plan',
  );
  const records = isWholeSession ? calls.map(({ record }) => record) : withdrawn;
  return distinctive([
    ...records.flatMap((record) => [...textsOf(record), ...wordsIn(agent, record)]),
    ...collapseSpaces(calls.flatMap(({ action }) => textsGiven(action))),
    ...records.flatMap((record) => commandIn(agent, record)?.rest ?? []),
  ]);
}

function recordsQuoting(records: StoredRecord[], texts: Set<string>): StoredRecord[] {
  return (texts.size === 0 ? [] : records).filter((record) => {
    const whole = JSON.stringify(record)
      .replace(/\\[nrt]/g, ' ')
      .replace(/\\(.)/g, '$1')
      .replace(/\s+/g, ' ');
    return [...texts].some((text) => whole.includes(text));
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

      for (const text of quotableTexts(agent, gone.records, tombstone.session === true))
        texts.add(text);
      for (const path of tombstone.session ? [] : gone.paths) paths.add(path);
      const left = threadsOf(session).flat();
      const name = (record: StoredRecord) => `${relative}#${messageUuid(record)}`;
      for (const record of recordsQuoting(left, texts)) impact.quoting.push(name(record));
      for (const { path, record } of paths.size > 0 ? fileCalls(callsIn(agent, left)) : [])
        if (paths.has(path)) impact.onSameFile.push(name(record));
    }
    if (isSettled) return impact;
  }
}
