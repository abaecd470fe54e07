/** A wikilink for a note. `message` is a uuid or an anchor. */
export function citationOf(session: string, message?: string): string {
  return `[[session:${session}${message === undefined ? '' : `#${message.replace(/^m-/, '')}`}]]`;
}
