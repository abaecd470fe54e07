// Reads the files of one Claude Code session: its own, its subagents' and its spilled outputs.
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { recordedCall } from '../../agents/calls.ts';
import { applyReplacements, replacementsOf } from '../../agents/claude-code/edits.ts';
import { mergeRecords } from '../../model/merge.ts';
import { blocksOf, CLAUDE_CODE, textOf, unwrap, type StoredRecord } from '../../model/records.ts';
import { readText } from '../../util/files.ts';
import { safeId } from '../../util/ids.ts';
import { asString, parseJson, type JsonObject } from '../../util/json.ts';
import { numberer, subagentMeta } from '../compose.ts';
import { recordsIn } from '../documents.ts';
import { MAX_LINE_BYTES } from '../jsonl.ts';
import { pick, type BlockFiles } from '../pick.ts';
import { emptySession, type ReadReport, type SourceGroup, type SourceSession } from '../source.ts';
import { allowListed, SUBAGENT_META } from './allow-list.ts';
import { filesBySession, sortLabels } from './identity.ts';
import { isSpilledOutput, metaFileOf, subagentIdOf } from './layout.ts';

function readThread(path: string, files: BlockFiles, report: ReadReport): StoredRecord[] {
  const kept: StoredRecord[] = [];
  for (const source of recordsIn(path, report.warn)) {
    const record = allowListed(source, files, report.unknownTypes);
    if (record) kept.push(record);
  }
  const records = withKeys(kept);
  dropRepeatedOriginals(records);
  return records;
}

/** Calls that Claude Code makes for itself: compaction, suggestions and warming its cache. */
function isInternalSubagent(id: string, records: StoredRecord[]): boolean {
  if (/^acompact-|^aprompt_suggestion-|aside_question/.test(id)) return true;
  const [first, second] = records.filter((record) => record.message);
  if (first?.type === 'user') return textOf(first.message?.content).trim() === 'Warmup';
  const isForked = records.some((record) => record.type === 'fork-context-ref');
  return first === undefined || (second === undefined && !isForked);
}

function metaBeside(path: string, group: SourceGroup): StoredRecord[] {
  const metaFile = metaFileOf(path);
  const meta = group.files.includes(metaFile)
    ? pick(parseJson(readText(metaFile)), SUBAGENT_META)
    : {};
  const runId = /[\\/]workflows[\\/]([^\\/]+)[\\/][^\\/]+$/.exec(path)?.[1];
  if (runId) meta.runId = safeId(runId);
  return Object.keys(meta).length > 0 ? [subagentMeta(meta)] : [];
}

export function* readClaudeCode(group: SourceGroup, report: ReadReport): Generator<SourceSession> {
  const sessions = filesBySession(group);
  const sharesName = sessions.length > 1 || undefined;
  for (const files of sessions) yield { ...readFiles({ ...group, files }, report), sharesName };
}

function readFiles(group: SourceGroup, report: ReadReport): SourceSession {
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
    const {
      own: records,
      strays,
      misfiled,
    } = sortLabels(group.name, readThread(path, files, report));
    const subagent = subagentIdOf(path);
    if (subagent === undefined) {
      session.main = mergeRecords(session.main, records);
      session.strayLabels = session.strayLabels.concat(strays);
      session.misfiled = misfiled.concat(session.misfiled ?? []);
    } else if (isInternalSubagent(subagent, records)) {
      report.skippedFiles += 1;
    } else {
      const known = session.subagents.get(safeId(subagent)) ?? [];
      const incoming = [...metaBeside(path, group), ...records];
      session.subagents.set(safeId(subagent), mergeRecords(known, incoming));
    }
  }

  const uuids = new Set(session.main.map((record) => record.uuid));
  const isStray = (record: StoredRecord) =>
    record.type === 'summary' && !uuids.has(record.leafUuid);
  session.strayTitles = session.main.filter(isStray);
  session.main = session.main.filter((record) => !isStray(record));
  return session;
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
 * Gives each record without a uuid a key that holds no text, so no redaction rule can change it. A
 * timestamp is preferred to the preceding uuid, which changes when a file is trimmed.
 */
function withKeys(records: StoredRecord[]): StoredRecord[] {
  const numbered = numberer();
  let precedingUuid = 'start';
  return withoutRepeats(records).map((record) => {
    if (record.uuid !== undefined) {
      precedingUuid = record.uuid;
      return record;
    }
    const position = record.leafUuid ?? record.timestamp ?? precedingUuid;
    return { ...record, key: numbered(`${record.operation ?? record.type}/${position}`) };
  });
}

/**
 * Each edit carries the whole file as it was. Where that is just what the previous edit left,
 * `originalFileAfter` names that edit's result instead.
 */
function dropRepeatedOriginals(records: StoredRecord[]): void {
  const latest = new Map<string, { text: string | undefined; uuid: string | undefined }>();
  const calls = new Map<unknown, JsonObject>();
  for (const record of records) {
    for (const block of blocksOf(record)) {
      if (block.type === 'tool_use') calls.set(block.id, block);
      if (block.type !== 'tool_result' || block.is_error === true) continue;
      const { name, input } = recordedCall(calls.get(block.tool_use_id) ?? {});
      const path = asString(input.file_path);
      if (!path || !['Write', 'Edit', 'MultiEdit'].includes(name)) continue;

      const { toolUseResult: structured, uuid } = unwrap(record);
      const original = asString(structured?.originalFile);
      const previous = latest.get(path);
      if (structured && original && previous?.uuid && original === previous.text)
        Object.assign(structured, { originalFile: undefined, originalFileAfter: previous.uuid });
      const text =
        name === 'Write'
          ? asString(input.content)
          : applyReplacements(original, replacementsOf(input));
      latest.set(path, { text: structured?.userModified ? undefined : text, uuid });
    }
  }
}
