// A project's memory files, read as a session that writes each of them once.
import { statSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { writeCall } from '../../agents/claude-code/edits.ts';
import { MEMORY_SOURCE, type StoredRecord } from '../../model/records.ts';
import { entriesOf, filesBelow, readText } from '../../util/files.ts';
import { derivedUuid } from '../../util/ids.ts';
import { recordsIn } from '../documents.ts';
import { MAX_LINE_BYTES } from '../jsonl.ts';
import { emptySession, type ReadReport, type SourceGroup, type SourceSession } from '../source.ts';
import { isSessionFile } from './layout.ts';

/** A project's memory files, with its sessions, since only their records name its directory. */
export function memoryGroups(project: string): SourceGroup[] {
  const folder = join(project, 'memory');
  const memories = filesBelow(folder).filter((name) => name.endsWith('.md'));
  if (memories.length === 0) return [];
  const sessions = entriesOf(project).filter((one) => one.isFile() && isSessionFile(one.name));
  const files = [
    ...memories.map((name) => join(folder, name)),
    ...sessions.map(({ name }) => join(project, name)),
  ];
  return [{ format: MEMORY_SOURCE, name: project, files }];
}

function directoryOf(sessions: string[]): string | undefined {
  for (const file of sessions) {
    for (const { cwd } of recordsIn(file, () => undefined))
      if (cwd && typeof cwd === 'string') return cwd;
  }
  return undefined;
}

function written(path: string, content: string, uuid: string): StoredRecord[] {
  const call = { type: 'tool_use', id: uuid, ...writeCall(path, content) };
  const result = { type: 'tool_result', tool_use_id: uuid, content: 'As Stemma found it.' };
  return [
    { type: 'assistant', uuid, speaker: 'Memory', message: { content: [call] } },
    { type: 'user', uuid: derivedUuid(uuid), parentUuid: uuid, message: { content: [result] } },
  ];
}

/** A file has no date of its own, so a version is dated, and keyed, by when it was read. */
export function readMemory({ name, files }: SourceGroup, report: ReadReport): SourceSession[] {
  const timestamp = new Date().toISOString();
  const cwd = directoryOf(files.filter(isSessionFile));
  const records = files.flatMap((file, index) => {
    if (isSessionFile(file)) return [];
    if (statSync(file).size > MAX_LINE_BYTES) {
      report.warn(`${file}: skipped a memory file over 64 MB.`);
      return [];
    }
    const path = relative(name, file).split(sep).join('/');
    return written(path, readText(file), derivedUuid(`${name}/${timestamp}/${index}`));
  });
  const main = records.map((record) => ({ ...record, timestamp, cwd }));
  return [{ ...emptySession(basename(name), MEMORY_SOURCE), main }];
}
