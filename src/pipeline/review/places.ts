// From a value to its place in a session, and back. A decision holds only the place.
import { agentOf } from '../../sources/agents.ts';
import { omit } from '../../redact/omit.ts';
import { Redactor } from '../../redact/redactor.ts';
import { holdersOf, suspectsIn, type SessionSuspect } from '../../redact/suspects.ts';
import type { SourceGroup } from '../../sources/source.ts';
import type { Place } from '../../store/decisions.ts';
import { readContent } from '../../store/read.ts';
import { conversationsIn, GroupReport } from '../ingest/group.ts';
import type { Workspace } from '../workspace.ts';

/** An offset's word in its line. Few secrets hold a separator, so redaction seldom moves a word. */
function wordAt(line: string, start: number): number {
  return line.slice(0, start).split(/[\s"',;&]+/).length;
}

export function placeOf({ holder, line, text, start, value }: SessionSuspect): Place {
  return { holder, line, word: wordAt(text, start), length: value.length };
}

/** Those of `values` that stand at one of the places in a stored session. */
export function valuesAt(store: string, id: string, places: Place[], values: string[]): string[] {
  const holders = new Map(holdersOf(readContent(store, id)).map((one) => [one.holder, one.texts]));
  return places.flatMap(({ holder, line, word, length }) => {
    const text = holders.get(holder)?.flatMap((one) => one.text.split('\n'))[line] ?? '';
    return values.filter((value) => {
      let at = value.length === length ? text.indexOf(value) : -1;
      while (at !== -1 && wordAt(text, at) < word) at = text.indexOf(value, at + 1);
      return at !== -1 && wordAt(text, at) === word;
    });
  });
}

/** The values that a review redacted, as a group of source files still has them. */
export async function redactedValuesIn(
  workspace: Workspace,
  group: SourceGroup,
  author: string,
  bySession: Map<string, Place[]>,
): Promise<string[]> {
  const rules = { ...workspace.rules.own, suspects: false };
  const values: string[] = [];
  for await (const session of conversationsIn(workspace, group, author, new GroupReport(), [])) {
    const places = bySession.get(session.id);
    if (!places) continue;
    omit(agentOf(session.format), session, rules);
    const suspects = suspectsIn(await new Redactor(rules).session(session), rules);
    for (const { holder, line, word, length } of places) {
      // A phrase that was redacted earlier on the line has moved the word.
      const distance = (one: SessionSuspect) => Math.abs(placeOf(one).word - word);
      const [nearest] = suspects
        .filter((one) => one.holder === holder && one.line === line && one.value.length === length)
        .sort((a, b) => distance(a) - distance(b));
      if (nearest) values.push(nearest.value);
    }
  }
  return values;
}
