// Values that no rule redacts, but that look generated or like a password and have no explanation.
import type { RedactionOptions } from '../config/schema.ts';
import { keyOf, threadsOf, type SessionContent } from '../model/records.ts';
import type { Span } from '../util/edits.ts';
import type { Json } from '../util/json.ts';
import { ExactValues } from './exact-values.ts';
import { MARKER_START, MARKERS, SUSPECT } from './marker.ts';
import { anyOf, notInside, spansOf } from './spans.ts';
import { typedPassword, type NamedText } from './suspects/arguments.ts';
import { cuesIn } from './suspects/context.ts';
import { findNumbers } from './suspects/numbers.ts';
import { findStated } from './suspects/stated.ts';
import { BLANK, type Suspect } from './suspects/suspect.ts';
import { weighWords, type Weighed } from './suspects/words.ts';
import { rewriteRecord } from './walk.ts';

export type { Suspect };

/** One occurrence of a suspect. Its kind and score are those of the value's likeliest occurrence. */
export interface SessionSuspect extends Pick<Suspect, 'kind' | 'score'> {
  value: string;
  /** A record's key, or `outputs/NAME`. */
  holder: string;
  /** From 0, through the holder's texts in the order of `rewriteRecord`. Each starts a line. */
  line: number;
  /** That line. */
  text: string;
  /** The value's offset in it. */
  start: number;
}

type Verdict = Pick<Suspect, 'kind' | 'score'>;

/** From this score on, a credential's name introduces the value, which outweighs any other use. */
const NAMED_SCORE = 80;

/** Keeps every offset. The `password` in a marker says nothing about the text beside it. */
function withoutMarkers(text: string): string {
  if (!text.includes(MARKER_START)) return text;
  return text.replace(MARKERS, ({ length }) => BLANK.repeat(length));
}

/** In order of position. Of spans that overlap, the first and longest stays. */
function apart<S extends Span>(spans: S[]): S[] {
  let end = 0;
  return spans
    .toSorted((a, b) => a.start - b.start || b.end - a.end)
    .filter((span) => {
      if (span.start < end) return false;
      end = span.end;
      return true;
    });
}

function weigh(redacted: string): Weighed {
  const text = withoutMarkers(redacted);
  const cues = cuesIn(text);
  const { suspects, explained } = weighWords(text, cues);
  const all = [...findNumbers(text), ...suspects, ...findStated(text, cues)];
  return { suspects: apart(all), explained };
}

/** Finds the suspects of texts that belong together, so that one text can explain another's. */
export class SuspectSearch {
  readonly #verdicts = new Map<string, Verdict>();
  readonly #values = new ExactValues();
  readonly #allowed: RegExp;

  /** Each group is one record's texts, in order. */
  constructor(groups: NamedText[][], { allow }: Pick<RedactionOptions, 'allow'>) {
    this.#allowed = anyOf(allow);
    const explained = new Set<string>();
    const seen = new Set<string>();
    for (const texts of groups) {
      for (const [at, { text, name = '' }] of texts.entries()) {
        const typed = typedPassword(texts, at);
        if (typed) this.#note(text, [typed]);
        // An argument's name is read as the label of a value that stands alone.
        const labelled = name && !/\s/.test(text) ? `${name}: ${text}` : text;
        if (seen.has(labelled)) continue;
        seen.add(labelled);
        const weighed = weigh(labelled);
        const offset = labelled.length - text.length;
        this.#note(
          labelled,
          weighed.suspects.filter(({ start }) => start >= offset),
        );
        for (const value of weighed.explained) explained.add(value);
      }
    }
    for (const [value, { score }] of this.#verdicts)
      if (score >= NAMED_SCORE || !explained.has(value)) this.#values.add(value, SUSPECT);
  }

  get isEmpty(): boolean {
    return this.#values.isEmpty;
  }

  /** Every place where a text has one of the values, whatever stands around it there. */
  occurrencesIn(text: string): Suspect[] {
    if (this.isEmpty) return [];
    const spans = this.#notAllowed(text, this.#values.find(withoutMarkers(text)));
    return apart(spans).flatMap(({ start, end }) => {
      const verdict = this.#verdicts.get(text.slice(start, end));
      return verdict ? { ...verdict, start, end } : [];
    });
  }

  #note(text: string, suspects: Suspect[]): void {
    for (const { start, end, kind, score } of this.#notAllowed(text, suspects)) {
      const value = text.slice(start, end);
      if (score > (this.#verdicts.get(value)?.score ?? 0))
        this.#verdicts.set(value, { kind, score });
    }
  }

  #notAllowed<S extends Span>(text: string, spans: S[]): S[] {
    return spans.length === 0 ? spans : notInside(spans, spansOf(text, this.#allowed));
  }
}

/** The texts of each record and each spilled output. */
export function holdersOf(content: SessionContent): { holder: string; texts: NamedText[] }[] {
  const records = threadsOf(content)
    .flat()
    .map((record) => {
      const texts: NamedText[] = [];
      rewriteRecord(record as unknown as Json, (text, name) => {
        texts.push({ text, name });
        return text;
      });
      return { holder: keyOf(record), texts };
    });
  const outputs = Array.from(content.outputs, ([name, text]) => ({
    holder: `outputs/${name}`,
    texts: [{ text }],
  }));
  return [...records, ...outputs];
}

/** Every occurrence of every suspect in a redacted session. */
export function suspectsIn(content: SessionContent, options: RedactionOptions): SessionSuspect[] {
  const holders = holdersOf(content);
  const search = new SuspectSearch(
    holders.map(({ texts }) => texts),
    options,
  );
  const found: SessionSuspect[] = [];
  for (const { holder, texts } of holders) {
    let line = 0;
    for (const { text: whole } of texts) {
      const suspects = search.occurrencesIn(whole);
      let [next, offset] = [0, 0];
      for (const text of whole.split('\n')) {
        const lineEnd = offset + text.length;
        for (let one = suspects[next]; one && one.start < lineEnd; one = suspects[++next]) {
          const { kind, score, start, end } = one;
          const value = whole.slice(start, end);
          found.push({ value, kind, score, holder, line, text, start: start - offset });
        }
        offset = lineEnd + 1;
        line += 1;
      }
    }
  }
  return found;
}
