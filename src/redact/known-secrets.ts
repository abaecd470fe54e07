import { keyOf, threadsOf, type SessionContent } from '../model/records.ts';
import { isObject, type Json } from '../util/json.ts';
import { cleanText } from '../util/text.ts';
import { unescaped } from './escapes.ts';
import { hideHomeFolders } from './home.ts';
import { MARKER_START, MARKERS, PRIVATE_KEY } from './marker.ts';
import { anyOf, type Finding } from './spans.ts';
import { looksLikeToken } from './values.ts';

/** These kinds are found without any context, so there is no need to remember them. */
const CONTEXT_FREE = new Set(['email', 'word', 'pattern']);

/** These two limits bound the time that searching for known secrets takes. */
const MAX_SECRETS = 500;
const MAX_LENGTH = 512;

/** Replacing a short or ordinary word everywhere would do more harm than good. */
function isDistinctive(secret: string, kind: string): boolean {
  if (/^\S{20,}$/.test(secret)) return true;
  return kind !== PRIVATE_KEY && secret.length >= 8 && looksLikeToken(secret);
}

/** Secrets that were found by their context, and are then also removed where they have none. */
export class KnownSecrets {
  readonly #kinds = new Map<string, string>();
  /** Secrets whose kind came from a stored marker. Today's rules may still rename that kind. */
  readonly #recalled = new Set<string>();
  #pattern: RegExp | undefined;

  get isEmpty(): boolean {
    return this.#kinds.size === 0;
  }

  learn(written: string, kind: string): void {
    const secret = unescaped(written);
    if (!CONTEXT_FREE.has(kind) && this.#recalled.delete(secret)) this.#kinds.set(secret, kind);
    if (this.#kinds.size >= MAX_SECRETS || secret.length > MAX_LENGTH) return;
    if (this.#kinds.has(secret) || CONTEXT_FREE.has(kind) || !isDistinctive(secret, kind)) return;
    this.#kinds.set(secret, kind);
    this.#pattern = undefined;
  }

  recall(written: string, kind: string): void {
    const secret = unescaped(written);
    if (this.#kinds.has(secret) || secret.includes(MARKER_START)) return;
    this.learn(written, kind);
    if (this.#kinds.has(secret)) this.#recalled.add(secret);
  }

  find(batch: string): Finding[] {
    this.#pattern ??= anyOf([...this.#kinds.keys()]);
    return Array.from(batch.matchAll(this.#pattern), ({ 0: secret, index }) => ({
      kind: this.#kinds.get(secret) ?? 'secret',
      start: index,
      end: index + secret.length,
    }));
  }
}

/** Enough text after a marker to find its end, yet short enough to survive a truncated output. */
const CONTEXT_LENGTH = 64;

/** Compares a text with its redacted copy while they agree, and learns what each marker hid. */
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

/**
 * The text that `incoming`, not yet redacted, has wherever its stored copy has a marker. A source
 * may have lost the line that gave a secret away, but the stored markers still show where it is.
 */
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
