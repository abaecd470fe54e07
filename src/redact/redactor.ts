import type { RedactionOptions } from '../config/schema.ts';
import type { SessionContent } from '../model/records.ts';
import { count, type Counts } from '../util/collections.ts';
import { cleanText } from '../util/text.ts';
import { KnownSecrets } from './known-secrets.ts';
import { countMarkers, marker, SUSPECT } from './marker.ts';
import { replaceFindings, Scanner } from './scanner.ts';
import { replaceSpans, SEPARATOR } from './spans.ts';
import { holdersOf, SuspectSearch } from './suspects.ts';
import { rewriteSession } from './walk.ts';

declare const redacted: unique symbol;

/** Has been through a Redactor. The store accepts nothing else. */
export type Redacted<T> = T & { readonly [redacted]: true };

/** Small enough to stay in the processor's cache while every rule reads it. */
const BATCH_LENGTH = 128_000;

/** Redacting one secret can expose its neighbour, so changed text is scanned again until stable. */
const MAX_ROUNDS = 5;

/** Cleaning would join a token to the word before its colour code. This keeps the two apart. */
function spaceOut(text: string): string {
  return cleanText(text.replace(/[\0-\x08\x0b\x0c\x0e-\x1f]/g, ' $&'));
}

function batchesOf(texts: string[]): string[] {
  const batches: string[][] = [];
  let length = Infinity;
  for (const text of texts) {
    if (length > BATCH_LENGTH) {
      batches.push([]);
      length = 0;
    }
    batches.at(-1)?.push(text);
    length += text.length;
  }
  return batches.map((batch) => batch.join(SEPARATOR));
}

export class Redactor {
  /** New redactions by kind. Home folders are not counted. */
  readonly counts: Counts = new Map();
  readonly #scanner: Scanner;
  readonly #options: RedactionOptions;

  constructor(options: RedactionOptions) {
    this.#scanner = new Scanner(options);
    this.#options = options;
  }

  async text(text: string): Promise<string> {
    return (await this.texts([text])).join('');
  }

  async texts(texts: string[]): Promise<string[]> {
    const changes = await this.#changesTo(new Set(texts), new KnownSecrets());
    const redacted = texts.map((text) => this.#counted(text, changes.get(text)));
    if (!this.#options.suspects) return redacted;
    const outputs = new Map(redacted.map((text, at) => [String(at), text]));
    const content = { main: [], subagents: new Map(), images: new Map(), outputs };
    await this.#redactSuspects(content, new KnownSecrets());
    return [...outputs.values()];
  }

  /** Redacts the main conversation, the subagents and the spilled outputs, in place. */
  async session(
    content: SessionContent,
    known = new KnownSecrets(),
  ): Promise<Redacted<SessionContent>> {
    await this.#applyRules(content, known);
    if (this.#options.suspects) await this.#redactSuspects(content, known);
    return content as Redacted<SessionContent>;
  }

  /** Whether what is already stored holds a secret that has become known since. */
  repeatsAny(stored: SessionContent, known: KnownSecrets): boolean {
    if (known.isEmpty) return false;
    const texts = new Set<string>();
    rewriteSession(stored, (text) => {
      texts.add(text);
      return text;
    });
    return batchesOf([...texts]).some((batch) => this.#scanner.repeats(batch, known).length > 0);
  }

  async #applyRules(content: SessionContent, known: KnownSecrets): Promise<void> {
    const texts = new Set<string>();
    rewriteSession(content, (text, name) => {
      const named = this.#scanner.secretByName(name, text);
      if (named) known.learn(named.secret, named.kind);
      const kept = named ? this.#counted(text, marker(named.kind)) : text;
      texts.add(kept);
      return kept;
    });
    const changes = await this.#changesTo(texts, known);
    if (changes.size > 0) rewriteSession(content, (text) => this.#counted(text, changes.get(text)));
  }

  /** A marker changes what its neighbours stand beside, so both searches run until stable. */
  async #redactSuspects(content: SessionContent, known: KnownSecrets): Promise<void> {
    for (let round = 0; round < MAX_ROUNDS; round += 1) {
      const groups = holdersOf(content).map(({ texts }) => texts);
      const search = new SuspectSearch(groups, this.#options);
      if (search.isEmpty) return;
      rewriteSession(content, (text) => {
        const suspects = search.occurrencesIn(text);
        if (suspects.length === 0) return text;
        return this.#counted(
          text,
          replaceSpans(text, suspects, () => marker(SUSPECT)),
        );
      });
      await this.#applyRules(content, known);
    }
  }

  /** What each text becomes, for those that change. */
  async #changesTo(texts: Set<string>, known: KnownSecrets): Promise<Map<string, string>> {
    const changes = new Map<string, string>();
    let pending = [...texts].map((source) => ({ source, text: cleanText(source) }));
    const spacedOut = pending.flatMap(({ source, text }) =>
      text === source ? [] : spaceOut(source),
    );
    await this.#scan(spacedOut, known);

    for (let round = 0; round < MAX_ROUNDS && pending.length > 0; round += 1) {
      const { scanned, replaced } = await this.#scan(
        pending.map(({ text }) => text),
        known,
      );
      pending = pending.flatMap(({ source }, index) => {
        const text = replaced[index] ?? '';
        if (text !== source) changes.set(source, text);
        return text === scanned[index] ? [] : { source, text };
      });
    }
    return changes;
  }

  async #scan(texts: string[], known: KnownSecrets) {
    const scans = [];
    for (const joined of batchesOf(texts)) {
      const batch = this.#scanner.hideHomeFolders(joined);
      const findings = await this.#scanner.find(batch);
      for (const { start, end, kind } of findings) known.learn(batch.slice(start, end), kind);
      scans.push({ batch, findings });
    }
    return {
      scanned: scans.flatMap(({ batch }) => batch.split(SEPARATOR)),
      replaced: scans.flatMap(({ batch, findings }) => {
        const repeats = this.#scanner.repeats(batch, known);
        return replaceFindings(batch, findings.concat(repeats)).split(SEPARATOR);
      }),
    };
  }

  #counted(before: string, after: string | undefined): string {
    if (after === undefined) return before;
    const old: Counts = new Map();
    const now: Counts = new Map();
    countMarkers(before, old);
    countMarkers(after, now);
    for (const [kind, amount] of now) {
      const added = amount - (old.get(kind) ?? 0);
      if (added > 0) count(this.counts, kind, added);
    }
    return after;
  }
}
