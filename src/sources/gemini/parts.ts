// A message's content, which is a string, one part or a list of either.
import { asObject, asString, type Json, type JsonObject } from '../../util/json.ts';
import { imageBlock } from '../common/thread.ts';

export function partsOf(content: Json | undefined): JsonObject[] {
  return [content ?? []]
    .flat()
    .map((part) => (typeof part === 'string' ? { text: part } : asObject(part)));
}

/** Thought parts are left out, since they repeat the message's `thoughts`. */
export function textsIn(content: Json | undefined): string[] {
  return partsOf(content).flatMap(({ text, thought }) => (thought ? [] : (asString(text) ?? [])));
}

export function imagesIn(content: Json | undefined): JsonObject[] {
  return partsOf(content).flatMap(({ inlineData }) => {
    const { mimeType, data } = asObject(inlineData);
    return asString(mimeType)?.startsWith('image/') ? [imageBlock(data)] : [];
  });
}

/** The description of the workspace that opens the model's history. */
export function isSessionContext({ content }: JsonObject): boolean {
  return /^\s*(?:<session_context>|This is the Gemini CLI\. We are setting up)/.test(
    textsIn(content)[0] ?? '',
  );
}

/** A reply that Gemini CLI wrote into the history itself. Real replies say which model wrote them. */
export function isMadeUp({ type, content, model, tokens }: JsonObject): boolean {
  return type === 'gemini' && Array.isArray(content) && !model && !tokens;
}

/** The made-up reply that follows a compaction's summary. */
export function acceptsSummary(message: JsonObject): boolean {
  const [text] = isMadeUp(message) ? textsIn(message.content) : [];
  return text === 'Got it. Thanks for the additional context!';
}
