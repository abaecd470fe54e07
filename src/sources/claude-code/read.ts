import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { mergeRecords } from '../../model/merge.ts';
import { textOf, type StoredRecord } from '../../model/records.ts';
import { CLAUDE_CODE } from '../../model/sources.ts';
import { count, type Counts } from '../../util/collections.ts';
import { readText } from '../../util/files.ts';
import { safeId } from '../../util/ids.ts';
import { parseJson } from '../../util/json.ts';
import type { BlockFiles } from '../blocks.ts';
import { readJsonl } from '../jsonl.ts';
import { MAX_LINE_BYTES } from '../lines.ts';
import { pick } from '../pick.ts';
import { emptySession, type ReadReport, type SourceGroup, type SourceSession } from '../source.ts';
import { AGENT_META, allowListed } from './allow-list.ts';
import { agentIdOf, isSpilledOutput, metaFileOf } from './layout.ts';
import { dropRepeatedOriginals } from './tool-results.ts';

function readThread(path: string, files: BlockFiles, report: ReadReport): StoredRecord[] {
  const kept: StoredRecord[] = [];
  for (const source of readJsonl(path, report.warn)) {
    const record = allowListed(source, files, report.unknownTypes);
    if (record) kept.push(record);
  }
  const records = withKeys(kept);
  dropRepeatedOriginals(records);
  return records;
}

/** Calls that Claude Code makes for itself: compaction, suggestions and warming its cache. */
function isInternalAgent(id: string, records: StoredRecord[]): boolean {
  if (/^acompact-|^aprompt_suggestion-|aside_question/.test(id)) return true;
  const [first, second] = records.filter((record) => record.message);
  if (first?.type === 'user') return textOf(first.message?.content).trim() === 'Warmup';
  const isForked = records.some((record) => record.type === 'fork-context-ref');
  return first === undefined || (second === undefined && !isForked);
}

function agentMeta(path: string, group: SourceGroup): StoredRecord[] {
  const metaFile = metaFileOf(path);
  const meta = group.files.includes(metaFile)
    ? pick(parseJson(readText(metaFile)), AGENT_META)
    : {};
  const runId = /[\\/]workflows[\\/]([^\\/]+)[\\/][^\\/]+$/.exec(path)?.[1];
  if (runId) meta.runId = safeId(runId);
  return Object.keys(meta).length > 0 ? [{ type: 'agent-meta', key: 'agent-meta', ...meta }] : [];
}

export function readClaudeCode(group: SourceGroup, report: ReadReport): SourceSession[] {
  const session = emptySession(group.name, CLAUDE_CODE);
  const spilled = new Map(
    group.files.filter(isSpilledOutput).map((path) => [basename(path), path]),
  );
  const files: BlockFiles = {
    images: session.images,
    spilled(name, storedName) {
      const path = spilled.get(name);
      if (path === undefined) return;
      if (statSync(path).size <= MAX_LINE_BYTES) session.outputs.set(storedName, readText(path));
      else report.warn(`${path}: skipped an output over 64 MB; its preview is kept.`);
    },
  };

  for (const path of group.files) {
    if (isSpilledOutput(path) || path.endsWith('.meta.json')) continue;
    const records = readThread(path, files, report);
    const agent = agentIdOf(path);
    if (agent === undefined) {
      session.main = mergeRecords(session.main, records);
    } else if (isInternalAgent(agent, records)) {
      report.skippedFiles += 1;
    } else {
      const known = session.agents.get(safeId(agent)) ?? [];
      session.agents.set(
        safeId(agent),
        mergeRecords(known, [...agentMeta(path, group), ...records]),
      );
    }
  }

  const uuids = new Set(session.main.map((record) => record.uuid));
  const isStray = (record: StoredRecord) =>
    record.type === 'summary' && !uuids.has(record.leafUuid);
  session.strayTitles = session.main.filter(isStray);
  session.main = session.main.filter((record) => !isStray(record));
  return [session];
}

/** Claude Code writes these again and again, and only a change matters. */
const SETTINGS = new Set(['custom-title', 'ai-title', 'tag', 'pr-link', 'worktree-state']);

function withoutRepeats(records: StoredRecord[]): StoredRecord[] {
  const uuids = new Set<string>();
  const settings = new Map<string, string>();
  return records.filter((record) => {
    if (record.uuid !== undefined) return !uuids.has(record.uuid) && uuids.add(record.uuid);
    if (!SETTINGS.has(record.type)) return true;
    const value = JSON.stringify({ ...record, timestamp: undefined });
    return settings.get(record.type) !== value && settings.set(record.type, value);
  });
}

/**
 * Gives each record without a uuid a key that holds no text, so no redaction rule can change it.
 * Its time is preferred to its place, which shifts when a file is trimmed.
 */
export function withKeys(records: StoredRecord[]): StoredRecord[] {
  const occurrences: Counts = new Map();
  let precedingUuid = 'start';
  return withoutRepeats(records).map((record) => {
    if (record.uuid !== undefined) {
      precedingUuid = record.uuid;
      return record;
    }
    const place = record.leafUuid ?? record.timestamp ?? precedingUuid;
    const name = `${record.operation ?? record.type}/${place}`;
    count(occurrences, name);
    return { ...record, key: `${name}/${occurrences.get(name) ?? 1}` };
  });
}
