// A source may lose the line that gave a secret away. The stored markers still show where it is.
import { keyOf, threadsOf, type SessionContent } from '../model/records.ts';
import { isObject, type Json } from '../util/json.ts';
import { cleanText } from '../util/text.ts';
import { hideHomeFolders } from './home.ts';
import { KnownSecrets } from './known-secrets.ts';
import { MARKER_START, MARKERS } from './marker.ts';

/** Enough to find the place again, and an output that has been cut short since still has it. */
const CONTEXT_LENGTH = 64;

/** Reads a text beside its redacted copy, for as long as the two agree. */
function recallText(stored: string, incoming: string, known: KnownSecrets): void {
  if (!stored.includes(MARKER_START)) return;
  const text = hideHomeFolders(cleanText(incoming));
  const [first = '', ...parts] = hideHomeFolders(stored).split(MARKERS);
  let [at, kept] = [0, first];
  for (let index = 0; index < parts.length && text.startsWith(kept, at); index += 2) {
    const start = at + kept.length;
    kept = parts[index + 1] ?? '';
    at = kept === '' ? -1 : text.indexOf(kept.slice(0, CONTEXT_LENGTH), start + 1);
    if (at === -1) at = start + text.slice(start).search(/\s|$/);
    known.recall(text.slice(start, at), parts[index] ?? '');
  }
}

function recallValue(stored: Json | undefined, incoming: Json | undefined, known: KnownSecrets) {
  if (typeof stored === 'string' && typeof incoming === 'string') {
    recallText(stored, incoming, known);
  } else if (Array.isArray(stored) && Array.isArray(incoming)) {
    for (const [at, item] of stored.entries()) recallValue(item, incoming[at], known);
  } else if (isObject(stored) && isObject(incoming)) {
    const keys = Object.keys(incoming);
    for (const [at, [key, value]] of Object.entries(stored).entries()) {
      const incomingKey = key.includes(MARKER_START) ? (keys[at] ?? key) : key;
      recallText(key, incomingKey, known);
      recallValue(value, incoming[incomingKey], known);
    }
  }
}

/** What `incoming`, not yet redacted, has in the places where its stored copy has a marker. */
export function recallSecrets(stored: SessionContent, incoming: SessionContent): KnownSecrets {
  const known = new KnownSecrets();
  const copies = new Map(
    threadsOf(stored)
      .flat()
      .map((record) => [keyOf(record), record]),
  );
  for (const record of threadsOf(incoming).flat()) {
    recallValue(copies.get(keyOf(record)) as unknown as Json, record as unknown as Json, known);
  }
  for (const [file, text] of incoming.outputs) recallValue(stored.outputs.get(file), text, known);
  return known;
}
