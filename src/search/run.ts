// The second half of a search: reads the best records a few at a time, and ranks their passages.
// The page, the terminal and the MCP server all search through this.
import {
  candidatesFor,
  WEAKEST,
  type Candidates,
  type Correction,
  type Index,
} from './candidates.ts';
import type { Entry, Passage } from './entry.ts';
import { bySubject, LEADING_HITS, excerptAround, inOrder, type Hit, type Order } from './hits.ts';
import { matchText, merged, parseQuery, type Query } from './match.ts';
import { withoutPathQuotes } from './pasted.ts';
import { bestWindow, holdsEnough, scoreOf, SENTENCE, spotsIn, weightsIn } from './rank.ts';
import { fold, foldedWords } from './words.ts';

export interface RankedHit extends Hit {
  /** The terms that the passage lacks, as they were typed or corrected. */
  missing: string[];
}

const RECORDS_AT_ONCE = 8;
const HITS_PER_STEP = 10;
const RECORDS_TO_BE_SURE = 16;

/** Words can share a record without sharing a message, so a step may have to read on. */
const MOST_RECORDS_PER_STEP = 100;
const MOST_RECORDS_FOR_PHRASE = 400;

/** The messages on each side that are a passage's context. */
const NEIGHBOURS = 2;

/** More than any score. First comes what an id names, then the very text, then the same words. */
const TIER = 10_000;

const CHARACTERS_PER_WORD = 9;

export class SearchRun {
  /** Each step's hits come after the last step's, so nothing moves as a reader goes on. */
  hits: RankedHit[] = [];
  /** They lack one term and score low, so they wait until a step finds nothing better. */
  private weak: RankedHit[] = [];
  private read = 0;
  private bestScore = 0;
  private readonly query: Query;
  private readonly quoted: Query;

  private constructor(
    private readonly typed: string,
    private readonly order: Order,
    private readonly index: Index,
    private readonly candidates: Candidates,
  ) {
    this.query = parseQuery(typed);
    this.quoted = this.query.filter(({ isQuoted }) => isQuoted);
  }

  static async start(typed: string, order: Order, index: Index): Promise<SearchRun> {
    const query = withoutPathQuotes(typed);
    return new SearchRun(query, order, index, await candidatesFor(query, order, index));
  }

  get corrections(): Correction[] {
    return this.candidates.corrections;
  }

  get isDone(): boolean {
    return this.read >= this.candidates.records.length;
  }

  /** Reads a screenful, and calls `onHits` whenever `hits` has grown. */
  async step(onHits?: () => void): Promise<void> {
    const { records } = this.candidates;
    const [earlier, last] = [this.hits, this.read + MOST_RECORDS_PER_STEP];
    // A record's score only approximates its messages', so without a phrase it takes more to be sure.
    const sure = this.order === 'relevance' ? RECORDS_TO_BE_SURE : 0;
    let found: RankedHit[] = [];
    const take = async (amount: number) => {
      const batch = records.slice(this.read, this.read + amount);
      const entries = await Promise.all(batch.map(this.index.read));
      this.read += entries.length;
      // Scoring takes as long as fetching, so the records that are sure to be next come meanwhile.
      if (this.read < sure && !this.candidates.mayHoldPhrase)
        for (const record of records.slice(this.read, sure)) this.index.read(record).catch(() => 0);
      const scored = [
        ...found,
        ...entries.flatMap((entry, at) => this.hitsIn(entry, batch[at] ?? '')),
      ];
      for (const { score } of scored) this.bestScore = Math.max(this.bestScore, score % TIER);
      const isStrong = ({ score, missing }: RankedHit) =>
        missing.length === 0 || score >= WEAKEST * this.bestScore;
      found = scored.filter(isStrong);
      this.weak = this.weak.concat(
        scored.filter((hit) => !isStrong(hit) && hit.missing.length === 1),
      );
      this.hits = [...earlier, ...this.arranged(found)];
      if (this.hits.length > earlier.length) onHits?.();
    };

    const isUnsure = () => this.read < sure && !found.some(({ isPhrase }) => isPhrase);
    while (!this.isDone && this.read < last && (found.length < HITS_PER_STEP || isUnsure()))
      await take(RECORDS_AT_ONCE);
    if (
      earlier.length === 0 &&
      !found.some(({ isPhrase }) => isPhrase) &&
      (await this.bringPhraseForward())
    )
      await take(1);
    if (this.weak.length === 0 || (found.length > 0 && !this.isDone)) return;
    this.hits = this.hits.concat(inOrder(this.weak.splice(0), this.order));
    onHits?.();
  }

  /**
   * The index has stems and no common words, so many records may seem to hold the phrase. Makes the
   * first that does the next to be read.
   */
  private async bringPhraseForward(): Promise<boolean> {
    const { records, mayHoldPhrase } = this.candidates;
    const end = this.query.length > 1 ? Math.min(mayHoldPhrase, MOST_RECORDS_FOR_PHRASE) : 0;
    const words = this.query.flatMap((term) => term.words).join(' ');
    const holds = ({ text }: Passage) =>
      foldedWords(text).join(' ').includes(words) && matchText(this.query, text)?.isPhrase;
    for (let at = this.read; at < end; at += 2 * RECORDS_AT_ONCE) {
      const batch = records.slice(at, Math.min(end, at + 2 * RECORDS_AT_ONCE));
      const entries = await Promise.all(batch.map(this.index.read));
      const offset = entries.findIndex(({ passages }) => passages.some(holds));
      if (offset === -1) continue;
      records.splice(this.read, 0, ...records.splice(at + offset, 1));
      return true;
    }
    return false;
  }

  /** By relevance, one long session's loose hits must not push every other session out of sight. */
  private arranged(hits: RankedHit[]): RankedHit[] {
    const ordered = inOrder(hits, this.order);
    if (this.order !== 'relevance') return ordered;
    const further = new Set(bySubject(ordered).flatMap(([, own]) => own.slice(LEADING_HITS)));
    const isLate = (hit: RankedHit) => Number(further.has(hit) && !hit.isPhrase);
    return ordered.sort((a, b) => isLate(a) - isLate(b));
  }

  private hitsIn({ subject, passages }: Entry, record: string): RankedHit[] {
    const { terms, weigh, spotsByRecord } = this.candidates;
    const title = spotsIn({ text: subject.title }, terms, weigh);
    const indexed = spotsByRecord.get(record) ?? [];
    // Splitting text into keys is most of a search's work, and the index says which passages have none.
    const byPassage = passages.map((passage, at) => {
      const [start, end] = [passage.from ?? 0, passages[at + 1]?.from ?? Infinity];
      const hasTerm = indexed.some(({ from }) => from >= start && from < end);
      return hasTerm ? spotsIn(passage, terms, weigh) : [];
    });
    return passages.flatMap(({ text, ...passage }, at) => {
      const spots = byPassage[at] ?? [];
      if (spots.length === 0 && terms.length > 0) return [];
      const held = weightsIn(spots);
      const missing = terms.filter((_, term) => !held.has(term)).map(({ typed }) => typed);
      const neighbours = byPassage.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1).flat();
      const exact = missing.length === 0 ? matchText(this.query, text) : undefined;
      const focus = exact?.isPhrase
        ? exact.focus
        : (bestWindow(spots, 2 * SENTENCE).first ?? exact?.focus);
      if (!focus || (missing.length > 0 && this.order !== 'relevance')) return [];
      if (!exact && !holdsEnough([...neighbours, ...title], terms)) return [];
      if (!exact && this.quoted.length > 0 && !matchText(this.quoted, text)) return [];

      const isPhrase = exact?.isPhrase ?? false;
      const isNamed =
        passage.kind !== undefined &&
        missing.length === 0 &&
        terms.length === 1 &&
        focus.start === 0;
      const isVerbatim = isPhrase && fold(text).includes(fold(this.typed.trim()));
      const length = text.length / CHARACTERS_PER_WORD;
      const score =
        TIER * (isNamed ? 3 : Number(isPhrase) + Number(isVerbatim)) +
        scoreOf({ spots, length, title, neighbours }, terms);
      const spans = exact && (isPhrase || spots.length === 0) ? exact.spans : merged(spots);
      const excerpt = excerptAround(text, { spans, focus });
      return { ...passage, subject, excerpt, isPhrase, score, missing };
    });
  }
}

/** The query with its corrections made, for marking words on the page that a hit leads to. */
export function corrected(query: string, corrections: Correction[]): string {
  return corrections.reduce((text, { typed, word }) => text.replace(typed, word), query);
}

export function describeCorrections(corrections: Correction[]): string {
  return corrections
    .map(({ typed, word }) => `“${typed}” is nowhere in the archive, so this finds “${word}”.`)
    .join(' ');
}
