// Finds the lines that several sessions share, and where their shared history ends.
import { isMessageLine, type Line, type LineageFacts } from '../../model/lineage.ts';
import { append, DisjointSets } from '../../util/collections.ts';

/** One session's copy of a line. The original counts as a copy too. */
export interface LineCopy {
  session: LineageFacts;
  line: Line;
  /** The line's index in that session. */
  at: number;
  messagesBefore: number;
  nextMessage: Line | undefined;
}

/** The keys of messages that occur more than once. Most do not, and need no list of copies. */
function sharedKeys(sessions: LineageFacts[], keyOf: (line: Line) => string): Set<string> {
  const seenAsMessage = new Map<string, boolean>();
  const shared = new Set<string>();
  for (const { lines } of sessions) {
    for (const line of lines) {
      if (!isMessageLine(line) && !line.withdrawn) continue;
      const key = keyOf(line);
      const earlier = seenAsMessage.get(key);
      if (earlier === undefined) seenAsMessage.set(key, isMessageLine(line));
      else if (earlier || isMessageLine(line)) shared.add(key);
    }
  }
  return shared;
}

/** For each message that several sessions hold, its copies, in the order of `sessions`. */
export function copiesOfShared(
  sessions: LineageFacts[],
  keyOf: (line: Line) => string,
): LineCopy[][] {
  const shared = sharedKeys(sessions, keyOf);
  const copies = new Map<string, LineCopy[]>();
  for (const session of sessions) {
    let messagesBefore = 0;
    let previous: LineCopy | undefined;
    for (const [at, line] of session.lines.entries()) {
      const key = keyOf(line);
      const isShared = shared.has(key);
      if (!isShared && !isMessageLine(line)) continue;
      if (previous) previous.nextMessage = line;
      previous = isShared
        ? { session, line, at, messagesBefore, nextMessage: undefined }
        : undefined;
      if (previous) append(copies, key, previous);
      messagesBefore += 1;
    }
  }
  return [...copies.values()];
}

/** Matches lines across sessions, also where a fork gave them new uuids. */
export class Overlaps {
  readonly #aliases = new DisjointSets();
  readonly #positions = new Map<LineageFacts, Map<string, number>>();

  constructor(sessions: LineageFacts[]) {
    for (const { lines } of sessions) {
      for (const { uuid, origin } of lines) if (origin) this.#aliases.join(uuid, origin);
    }
  }

  /** The same for every copy of a line. */
  keyOf(line: Line): string {
    return this.#aliases.find(line.uuid);
  }

  /** The index of a session's copy of the line. */
  positionIn(session: LineageFacts, line: Line): number | undefined {
    let positions = this.#positions.get(session);
    if (!positions) {
      positions = new Map(session.lines.map((own, at) => [this.keyOf(own), at]));
      this.#positions.set(session, positions);
    }
    return positions.get(this.keyOf(line));
  }

  /** Where the history that two sessions share ends, as an index into the lines of each. */
  sharedEnd(child: LineageFacts, parent: LineageFacts) {
    let end: { child: number; parent: number } | undefined;
    for (const [at, line] of child.lines.entries()) {
      const position = this.positionIn(parent, line);
      const counterpart = parent.lines[position ?? -1];
      if (position === undefined || !counterpart) continue;
      // A withdrawn prompt has lost its role, so only the other session's copy shows what it was.
      if (end ?? (isMessageLine(line) || isMessageLine(counterpart))) {
        end = { child: at, parent: Math.max(position, end?.parent ?? 0) };
      }
    }
    return end;
  }
}
