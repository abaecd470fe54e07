// Visits the text of stored records, and passes over what gives them their structure.
import { threadsOf, type SessionContent } from '../model/records.ts';
import { isObject, type Json, type JsonObject } from '../util/json.ts';

/** Returns a text's replacement. `name` is the key or argument that it is the value of. */
export type Rewrite = (text: string, name?: string) => string;

type Visit = (value: Json, rewrite: Rewrite, name?: string) => Json;

/** The store's own type names look like this, and no team's word may change them. */
const LABEL = /^[A-Za-z][A-Za-z_-]{0,27}$/;

const fixed: Visit = (value) => value;

const label: Visit = (value, rewrite) =>
  typeof value === 'string' && LABEL.test(value) ? value : rewriteData(value, rewrite);

/** Anything that a person, a model or a tool wrote: keys are text too. */
export const rewriteData: Visit = (value, rewrite, name) => {
  if (typeof value === 'string') return rewrite(value, name);
  if (Array.isArray(value)) return value.map((item) => rewriteData(item, rewrite, name));
  if (typeof value === 'number' && name !== undefined && /pass/i.test(name)) {
    const rewritten = rewrite(String(value), name);
    return rewritten === String(value) ? value : rewritten;
  }
  if (!isObject(value)) return value;

  const pairName = value.name ?? value.key;
  const renamed = new Map<string, string>();
  for (const [key, child] of Object.entries(value)) {
    const childName = key === 'value' && typeof pairName === 'string' ? pairName : key;
    if (child !== undefined) value[key] = rewriteData(child, rewrite, childName);
    const newKey = rewrite(key);
    if (newKey !== key) renamed.set(key, newKey);
  }
  return renamed.size > 0 ? withRenamedKeys(value, renamed) : value;
};

/** Two keys may redact to the same marker, and neither value may be lost. */
function withRenamedKeys(object: JsonObject, renamed: Map<string, string>): JsonObject {
  const taken = new Set(Object.keys(object).filter((key) => !renamed.has(key)));
  let copies = 1;
  const entries = Object.entries(object).map(([key, value]) => {
    const wanted = renamed.get(key);
    if (wanted === undefined) return [key, value] as const;
    let free = wanted;
    while (taken.has(free)) free = `${wanted} (${++copies})`;
    taken.add(free);
    return [free, value] as const;
  });
  return Object.fromEntries(entries);
}

/** Visits an object whose keys are ours, or a list of them. An unlisted field is free text. */
function fields(listed: Record<string, Visit>): Visit {
  const visits = new Map(Object.entries(listed));
  const visit: Visit = (value, rewrite) => {
    if (Array.isArray(value)) return value.map((item) => visit(item, rewrite));
    if (!isObject(value)) return rewriteData(value, rewrite);
    for (const key in value) {
      const child = value[key];
      if (child !== undefined) value[key] = (visits.get(key) ?? rewriteData)(child, rewrite);
    }
    return value;
  };
  return visit;
}

function allFixed(...names: string[]): Record<string, Visit> {
  return Object.fromEntries(names.map((name) => [name, fixed]));
}

/** A hunk is read as the document it shows: one text, without the signs. */
const patchLines: Visit = (lines, rewrite) => {
  const isLine = (line: Json): line is string => typeof line === 'string' && !line.includes('\n');
  if (!Array.isArray(lines) || !lines.every(isLine)) return rewriteData(lines, rewrite);
  const signs = lines.map((line) => (/^[ +-]/.test(line) ? line.charAt(0) : ''));
  const text = lines.map((line, index) => line.slice(signs[index]?.length)).join('\n');
  const rewritten = rewrite(text);
  if (rewritten === text) return lines;
  return rewritten.split('\n').map((line, index) => (signs[index] ?? '') + line);
};

const origin = fields({ kind: label, subkind: label, senderTaskId: fixed });

const counts = { type: label, speed: label, cache_creation: fixed };
const usage = fields({ ...counts, iterations: fields(counts), modelUsage: fields(counts) });

const blocks: Visit = fields({
  ...allFixed('id', 'tool_use_id', 'file'),
  type: label,
  content: (value, rewrite) => blocks(value, rewrite),
});

export const rewriteRecord: Visit = fields({
  ...allFixed('key', 'uuid', 'parentUuid', 'logicalParentUuid', 'leafUuid', 'timestamp'),
  ...allFixed('sessionId', 'requestSessionId', 'forkedFrom', 'sessionKind', 'operation'),
  ...allFixed('continuedInSessionId', 'parentSessionId', 'parentLastUuid', 'runId'),
  ...allFixed('agentId', 'parentAgentId', 'toolUseId', 'sourceToolUseID', 'parentToolUseID'),
  type: label,
  subtype: label,
  promptSource: label,
  rowSource: label,
  origin,
  content: blocks,
  message: fields({ id: fixed, usage, content: blocks }),
  attachment: fields({ type: label, commandMode: label, origin, prompt: blocks }),
  compactMetadata: fields({ trigger: label, ...allFixed('preservedSegment', 'preservedMessages') }),
  worktreeSession: fields({}),
  checkout: fields({}),
  data: fields({
    type: label,
    agentId: fixed,
    message: (value, rewrite) => rewriteRecord(value, rewrite),
  }),
  toolUseResult: fields({
    ...allFixed('agentId', 'runId', 'originalFileAfter', 'file'),
    type: label,
    status: label,
    task: fields({}),
    results: fields({}),
    structuredPatch: fields({ lines: patchLines }),
  }),
});

/** Rewrites in place. */
export function rewriteSession(session: SessionContent, rewrite: Rewrite): void {
  for (const thread of threadsOf(session)) rewriteRecord(thread as unknown as Json, rewrite);
  for (const [file, text] of session.outputs) session.outputs.set(file, rewrite(text));
}
