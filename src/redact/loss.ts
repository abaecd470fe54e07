// How much text a rule takes away, so that a mistyped one cannot destroy the only copy.
import type { RedactionOptions } from '../config/schema.ts';
import {
  everyBlockOf,
  LEFT_OUT,
  threadsOf,
  type SessionContent,
  type StoredRecord,
} from '../model/records.ts';
import { sum } from '../util/collections.ts';
import { MARKERS } from './marker.ts';
import { rewriteRecord, rewriteSession } from './walk.ts';

/** The rules without those that can take whole passages. Undefined if there are none such. */
export function withoutSweeping(rules: RedactionOptions): RedactionOptions | undefined {
  const { patterns, thinking, toolOutput, images } = rules;
  if (patterns.length === 0 && !thinking && !toolOutput && !images) return undefined;
  return { ...rules, patterns: [], thinking: false, toolOutput: false, images: false };
}

export interface Holdings {
  texts: string[];
  images: number;
}

function collect(visit: (rewrite: (text: string) => string) => void): string[] {
  const texts: string[] = [];
  visit((text) => {
    texts.push(text.replace(MARKERS, ' ').replaceAll(LEFT_OUT, ''));
    return text;
  });
  return texts;
}

export function holdingsOf(content: SessionContent): Holdings {
  const blocks = threadsOf(content).flat().flatMap(everyBlockOf);
  // The store deletes a spilled output that no record names.
  const named = new Set(blocks.map(({ file }) => file));
  const outputs = new Map([...content.outputs].filter(([name]) => named.has(name)));
  return {
    texts: collect((rewrite) => rewriteSession({ ...content, outputs }, rewrite)),
    images: blocks.filter(({ type, file }) => type === 'image' && file).length,
  };
}

const MOST_SHARE = 0.25;
/** Of distinct words lost, so that redacting a name that is on every line stays under the limit. */
const MOST_CHARACTERS = 2000;

const lengthOf = (texts: Iterable<string>) => sum(texts, ({ length }) => length);
const wordsIn = (texts: string[]) =>
  new Set(texts.flatMap((text) => text.match(/[\p{L}\p{N}]+/gu) ?? []));

export function losesMuch(before: Holdings, after: Holdings): boolean {
  const [had, has] = [lengthOf(before.texts), lengthOf(after.texts)];
  if (after.images < before.images || has < had * (1 - MOST_SHARE)) return true;
  if (had - has <= MOST_CHARACTERS) return false;
  const left = wordsIn(after.texts);
  return lengthOf([...wordsIn(before.texts)].filter((word) => !left.has(word))) > MOST_CHARACTERS;
}

function saidIn({ message, content, attachment, data }: StoredRecord): number {
  const parts = { message: { content: message?.content }, content, attachment };
  const own = lengthOf(collect((rewrite) => rewriteRecord(parts, rewrite)));
  return own + (data?.message ? saidIn(data.message) : 0);
}

/** Whether a source's record, not yet redacted, has lost most of what its stored copy says. */
export function isBlanked(incoming: StoredRecord, stored: StoredRecord): boolean {
  return saidIn(incoming) < saidIn(stored) / 2;
}
