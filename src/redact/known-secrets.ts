import { unescaped } from './escapes.ts';
import { MARKER_START, PRIVATE_KEY } from './marker.ts';
import { anyOf, type Finding } from './spans.ts';
import { hasLettersAndDigits, looksRandom } from './values.ts';

/** These are found the same way wherever they stand. */
const CONTEXT_FREE = new Set(['email', 'word', 'pattern']);

/** Both bound the time that looking for them takes. */
const MAX_SECRETS = 500;
const MAX_LENGTH = 512;

/** Replacing a short or ordinary word everywhere would do more harm than good. */
function isDistinctive(secret: string, kind: string): boolean {
  if (/^\S{20,}$/.test(secret)) return true;
  if (kind === PRIVATE_KEY || secret.length < 8) return false;
  return hasLettersAndDigits(secret) || (secret.length >= 16 && looksRandom(secret));
}

/** A secret that its context gave away once is removed where it stands alone, too. */
export class KnownSecrets {
  readonly #kinds = new Map<string, string>();
  /** Named by a stored marker, until today's rules name them. */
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
