// Phrases to look for, read from the store without the search's own code.
import { readSession } from '../../src/store/read.ts';
import { storedIds } from '../../src/store/layout.ts';
import { itemsOf, readTranscript } from '../../src/transcript/transcript.ts';
import type { Random } from './prose.ts';

export interface Phrase {
  text: string;
  /** The anchor of the message that it is from. */
  anchor: string;
}

/** Three to six words in a row, as written, that only one prompt or reply of the archive holds. */
export function distinctivePhrases(store: string, amount: number, random: Random): Phrase[] {
  // By anchor, since a fork's copy of a message is the same message.
  const said = new Map<string, string>();
  for (const id of storedIds(store)) {
    for (const item of itemsOf(readTranscript(readSession(store, id)).main))
      if (item.kind === 'prompt' || item.kind === 'reply') said.set(item.anchor, item.text);
  }
  const messages = [...said];
  const plain = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ');
  const texts = messages.map(([, text]) => plain(text));

  const phrases = new Map<string, Phrase>();
  for (let tries = 0; phrases.size < amount; tries += 1) {
    if (tries > amount * 100) throw new Error(`The archive has too few distinctive phrases.`);
    const [anchor, whole] = random.pick(messages);
    const words = whole.split(/\s+/);
    const length = random.between(3, 6);
    const start = random.between(0, Math.max(0, words.length - length));
    const text = words.slice(start, start + length).join(' ');
    const wanted = plain(text).trim();
    if (wanted.split(' ').length < 3) continue;
    if (texts.filter((other) => other.includes(wanted)).length === 1)
      phrases.set(anchor, { text, anchor });
  }
  return [...phrases.values()];
}
