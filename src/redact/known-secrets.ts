import { keyOf, threadsOf, type SessionContent } from '../model/records.ts';
import { isObject, type Json } from '../util/json.ts';
import { cleanText } from '../util/text.ts';
import { unescaped } from './escapes.ts';
import { ExactValues } from './exact-values.ts';
import { hideHomeFolders } from './home.ts';
import { ENV, MARKER_START, MARKERS, PRIVATE_KEY, REVIEWED, SUSPECT } from './marker.ts';
import { anyOf, matchAt, type Finding } from './spans.ts';
import { looksLikeToken } from './values.ts';

/** These kinds are found without any context, so there is no need to remember them. */
const CONTEXT_FREE = new Set(['email', 'word', 'pattern', ENV, REVIEWED]);

/** No rule would find these again, so they are recalled whatever they look like. */
const DECIDED = new Set([ENV, REVIEWED, SUSPECT]);
/** Anything shorter comes from a comparison that went astray. */
const MIN_DECIDED_LENGTH = 4;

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
  readonly #decided = new ExactValues();
  #pattern: RegExp | undefined;

  get isEmpty(): boolean {
    return this.#kinds.size === 0 && this.#decided.isEmpty;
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
    if (secret.includes(MARKER_START)) return;
    if (DECIDED.has(kind)) {
      if (secret.length < MIN_DECIDED_LENGTH) return;
      for (const spelling of [written, secret]) this.#decided.add(spelling, kind);
      return;
    }
    if (this.#kinds.has(secret)) return;
    this.learn(written, kind);
    if (this.#kinds.has(secret)) this.#recalled.add(secret);
  }

  find(batch: string): Finding[] {
    this.#pattern ??= anyOf([...this.#kinds.keys()]);
    const learnt = Array.from(batch.matchAll(this.#pattern), ({ 0: secret, index }) => ({
      kind: this.#kinds.get(secret) ?? 'secret',
      start: index,
      end: index + secret.length,
    }));
    return this.#decided.find(batch).concat(learnt);
  }
}

/** Enough text after a marker to find its end, yet short enough to survive a truncated output. */
const CONTEXT_LENGTH = 64;

/** A telephone or card number, whose own spaces and dots may look like the text after it. */
const NUMBER = /[+(\d][\d ().-]{6,24}\d/y;

/** Where the value ends that starts at `start` and has `kept` after it. */
function endOfValue(
  text: string,
  start: number,
  kept: string,
  kind: string,
  isLast: boolean,
): number {
  const isDecided = DECIDED.has(kind);
  const toEnd = text.slice(start, text.length - kept.length);
  if (isDecided && isLast && text.endsWith(kept) && !toEnd.includes('\n'))
    return start + toEnd.length;
  const context = kept.slice(0, CONTEXT_LENGTH);
  const number = matchAt(NUMBER, text, start)?.[0];
  if (number && context && text.startsWith(context, start + number.length))
    return start + number.length;
  const end =
    kept === '' ? -1 : text.indexOf(context, start + (isDecided ? MIN_DECIDED_LENGTH : 1));
  return end === -1 ? start + text.slice(start).search(/\s|$/) : end;
}

/** Compares a text with its redacted copy while they agree, and learns what each marker hid. */
function recallText(stored: string, incoming: string, known: KnownSecrets): void {
  if (!stored.includes(MARKER_START)) return;
  const text = hideHomeFolders(cleanText(incoming));
  const [first = '', ...parts] = hideHomeFolders(stored).split(MARKERS);
  let [at, kept] = [0, first];
  for (let index = 0; index < parts.length && text.startsWith(kept, at); index += 2) {
    const start = at + kept.length;
    kept = parts[index + 1] ?? '';
    const kind = parts[index] ?? '';
    at = endOfValue(text, start, kept, kind, index + 2 === parts.length);
    known.recall(text.slice(start, at), kind);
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
