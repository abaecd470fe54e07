// The tokens of each `result` of a print-mode log, by model. Unlike its `usage`, its `modelUsage`
// includes subagents, and is a running total.
import { sum } from '../../util/collections.ts';
import { asNumber, asObject, isObject, type Json, type JsonObject } from '../../util/json.ts';

const FIGURES = [
  'inputTokens',
  'outputTokens',
  'cacheReadInputTokens',
  'cacheCreationInputTokens',
  'cacheCreationEphemeral1hInputTokens',
];

function figureOf(totals: JsonObject, model: string, name: string): number {
  return asNumber(asObject(totals[model])[name]) ?? 0;
}

function outputOf(totals: JsonObject): number {
  return sum(Object.keys(totals), (model) => figureOf(totals, model, 'outputTokens'));
}

/** One file can hold several runs of a session, and each run may count from zero again. */
function startsOver(totals: JsonObject, before: JsonObject, outputSoFar: number): boolean {
  const hasFallen = (model: string) =>
    FIGURES.some((name) => figureOf(totals, model, name) < figureOf(before, model, name));
  return Object.keys(before).some(hasFallen) || outputOf(totals) < outputSoFar;
}

/** What each model used between two totals, in the shape of a message's usage. */
function difference(totals: JsonObject, before: JsonObject): JsonObject[] {
  return Object.keys(totals).flatMap((model) => {
    const gains = FIGURES.map(
      (name) => figureOf(totals, model, name) - figureOf(before, model, name),
    );
    const [input, output, cacheRead, cacheWrite, forAnHour] = gains;
    if (!gains.some(Boolean)) return [];
    return {
      // A suffix such as `[1m]` names the context window, and messages do not have it.
      model: model.replace(/\[\w+\]$/, ''),
      input_tokens: input,
      output_tokens: output,
      cache_read_input_tokens: cacheRead,
      cache_creation_input_tokens: cacheWrite,
      cache_creation: forAnHour ? { ephemeral_1h_input_tokens: forAnHour } : undefined,
    };
  });
}

/** What each model used since the result before, for the results that say. */
export function modelUsageByResult(results: JsonObject[]): Map<JsonObject, JsonObject[]> {
  const byResult = new Map<JsonObject, JsonObject[]>();
  let [before, outputSoFar]: [JsonObject, number] = [{}, 0];
  for (const result of results) {
    const { modelUsage: totals, model_usage_since_last_result: recent, usage } = result;
    if (!isObject(totals) || Object.keys(totals).length === 0) continue;
    const output = asNumber(asObject(usage).output_tokens) ?? 0;
    if (startsOver(totals, before, outputSoFar + output)) [before, outputSoFar] = [{}, 0];
    // A resumed session's total includes its earlier runs, which `recent` leaves out.
    byResult.set(result, isObject(recent) ? difference(recent, {}) : difference(totals, before));
    before = totals;
    outputSoFar += output;
  }
  return byResult;
}

/** Only the result's `usage` gives the speed, and in older logs the one-hour cache writes. */
export function withDetailsOf(usage: JsonObject, counts: JsonObject): JsonObject {
  const cache_creation = counts.cache_creation ?? usage.cache_creation;
  return { ...counts, cache_creation, speed: usage.speed };
}

/** A result alone does not say which model replied. The others mostly write titles. */
export function busiestModel(byModel: JsonObject[] = []): Json | undefined {
  const sizeOf = (counts: JsonObject) => sum(Object.values(counts), (one) => asNumber(one) ?? 0);
  return byModel.toSorted((a, b) => sizeOf(b) - sizeOf(a))[0]?.model;
}
