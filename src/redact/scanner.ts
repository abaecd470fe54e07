import type { RedactionOptions } from '../config/schema.ts';
import type { Span } from '../util/edits.ts';
import { cleanText } from '../util/text.ts';
import { escapedLines } from './escapes.ts';
import { findHomeFolders } from './home.ts';
import type { KnownSecrets } from './known-secrets.ts';
import { findCommandSecrets } from './layers/commands.ts';
import { anyWordOf, findPattern, findWords } from './layers/custom.ts';
import { findEmails } from './layers/emails.ts';
import { indexOfSecrets } from './layers/given-secrets.ts';
import { findNamedValues } from './layers/named-values.ts';
import { secretNamed } from './layers/names.ts';
import { findPrivateKeys } from './layers/private-keys.ts';
import { findShapes } from './layers/shapes.ts';
import { findTokens } from './layers/tokens.ts';
import { marker, MARKERS } from './marker.ts';
import { plainView } from './presentation.ts';
import { anyOf, merge, notInside, replaceSpans, spansOf, subtract, type Finding } from './spans.ts';

type Layer = (batch: string) => Finding[] | Promise<Finding[]>;

/** Never redacted: markers, so a second scan changes nothing, and line ends, so no line moves. */
const KEPT = new RegExp(String.raw`${MARKERS.source}|[\0\r\n]+`, 'g');

/** These layers know a secret by what stands before it, so they read the text without its layout. */
function findByContext(batch: string): Finding[] {
  const view = plainView(batch);
  const layers = [findShapes, findCommandSecrets, findNamedValues];
  return view.piecesInBatch(layers.flatMap((layer) => layer(view.text)));
}

/** The most specific layers come first, since the first to find a secret gives it its kind. */
function layersFor({ emails, words, patterns, secrets }: RedactionOptions): Layer[] {
  const layers: Layer[] = [findPrivateKeys, findTokens, findByContext];
  if (secrets.length > 0) {
    const given = indexOfSecrets(secrets);
    layers.unshift((batch) => given.find(batch));
  }
  if (emails) layers.push(findEmails);
  if (words.length > 0) {
    const anyWord = anyWordOf(words);
    layers.push((batch) => findWords(batch, anyWord));
  }
  for (const source of patterns) {
    const pattern = new RegExp(source, 'gm');
    layers.push((batch) => findPattern(batch, pattern));
  }
  return layers;
}

/** Applies every layer and the allow-list to a batch: cleaned texts, joined by the separator. */
export class Scanner {
  readonly #layers: Layer[];
  readonly #allowed: RegExp | undefined;

  constructor(options: RedactionOptions) {
    this.#layers = layersFor(options);
    this.#allowed = options.allow.length > 0 ? anyOf(options.allow) : undefined;
  }

  hideHomeFolders(batch: string): string {
    return replaceSpans(batch, this.notAllowed(batch, findHomeFolders(batch)), () => '~');
  }

  async find(batch: string): Promise<Finding[]> {
    const lines = escapedLines(batch);
    const hidden = lines.text ? lines.inBatch(await this.#findIn(lines.text)) : [];
    return (await this.#findIn(batch)).concat(this.notAllowed(batch, hidden));
  }

  /** The value of an argument called `password` is a secret, unless it has several lines. */
  secretByName(name: string | undefined, value: string) {
    const named = name === undefined ? undefined : secretNamed(name);
    if (!named) return undefined;
    const secret = cleanText(value).trim();
    if (secret.includes('\n') || !named.accepts(secret)) return undefined;
    const isAllowed = this.notAllowed(secret, [{ start: 0, end: secret.length }]).length === 0;
    return isAllowed ? undefined : { kind: named.kind, secret };
  }

  repeats(batch: string, known: KnownSecrets): Finding[] {
    if (known.isEmpty) return [];
    const lines = escapedLines(batch);
    const hidden = lines.inBatch(this.notAllowed(lines.text, known.find(lines.text)));
    return this.notAllowed(batch, known.find(batch).concat(hidden));
  }

  async #findIn(batch: string): Promise<Finding[]> {
    const found: Finding[][] = [];
    for (const layer of this.#layers) found.push(await layer(batch));
    return this.notAllowed(batch, found.flat());
  }

  notAllowed<S extends Span>(batch: string, spans: S[]): S[] {
    if (!this.#allowed || spans.length === 0) return spans;
    return notInside(spans, spansOf(batch, this.#allowed));
  }
}

export function replaceFindings(batch: string, findings: Finding[]): string {
  const merged = merge(findings);
  return replaceSpans(batch, subtract(merged, keptNear(batch, merged)), ({ kind }) => marker(kind));
}

const MAX_MARKER_LENGTH = 48;

/** Looks only around the findings: a batch has far more line breaks than secrets. */
function keptNear(batch: string, findings: Finding[]): Span[] {
  const kept: Span[] = [];
  for (const { start, end } of findings) {
    const from = Math.max(start - MAX_MARKER_LENGTH, kept.at(-1)?.end ?? 0);
    for (const span of spansOf(batch.slice(from, end + MAX_MARKER_LENGTH), KEPT)) {
      kept.push({ start: from + span.start, end: from + span.end });
    }
  }
  return kept;
}
