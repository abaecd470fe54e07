import { isLandmark, type Line, type LineageFacts } from '../../model/lineage.ts';
import { DisjointSets } from '../../util/collections.ts';

/** Where the history that two sessions share ends, as an index into the lines of each. */
export interface SharedEnd {
  child: number;
  parent: number;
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

  sharedEnd(child: LineageFacts, parent: LineageFacts): SharedEnd | undefined {
    let end: SharedEnd | undefined;
    for (const [at, line] of child.lines.entries()) {
      const position = this.positionIn(parent, line);
      const counterpart = parent.lines[position ?? -1];
      if (position === undefined || !counterpart) continue;
      // A withdrawn prompt is known for one only by its counterpart.
      if (end ?? (isLandmark(line) || isLandmark(counterpart))) {
        end = { child: at, parent: Math.max(position, end?.parent ?? 0) };
      }
    }
    return end;
  }
}
