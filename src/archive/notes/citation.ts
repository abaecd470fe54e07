/** What a note points at, as it was typed. */
export type Target =
  | { kind: 'session'; session: string; messages?: MessageRange }
  | { kind: 'artefact'; session: string; path: string }
  | { kind: 'lineage'; session: string }
  /** Another note, or a file beside this one. */
  | { kind: 'name'; name: string; heading?: string | undefined };

/** Uuids or their prefixes. One message is a range that ends where it starts. */
export interface MessageRange {
  from: string;
  to: string;
}

export interface Citation {
  target: Target;
  typed: string;
  line: number;
  label?: string | undefined;
  /** Shown in place, not linked to. */
  embedded: boolean;
}

/** Why a target was not found, and what may have been meant. */
export interface Unresolved {
  fault: string;
  near: string[];
}

function cut(text: string, separator: string): [string, string | undefined] {
  const at = text.indexOf(separator);
  if (at === -1) return [text.trim(), undefined];
  return [text.slice(0, at).trim(), text.slice(at + separator.length).trim()];
}

/** Reads what stands between `[[` and `]]`. */
export function readWikilink(inside: string): Pick<Citation, 'target' | 'label'> {
  // In a table, Obsidian escapes the bar.
  const [address, given] = cut(inside.replaceAll('\\|', '|'), '|');
  const label = given === '' ? undefined : given;
  const [scheme, rest] = cut(address, ':');
  if (rest !== undefined && /^art[ei]fact$/i.test(scheme)) {
    const [session, path = ''] = cut(rest, '/');
    return { label, target: { kind: 'artefact', session, path } };
  }
  if (rest !== undefined && /^session$/i.test(scheme)) {
    const [session, range] = cut(rest, '#');
    if (range === undefined) return { label, target: { kind: 'session', session } };
    const [from, to = from] = cut(range, '..');
    return { label, target: { kind: 'session', session, messages: { from, to } } };
  }
  const [name, heading] = cut(address, '#');
  return { label, target: { kind: 'name', name, heading } };
}

/** A wikilink for a note. `message` is a uuid or an anchor. */
export function citationOf(session: string, message?: string): string {
  return `[[session:${session}${message === undefined ? '' : `#${message.replace(/^m-/, '')}`}]]`;
}
