import { MEMORY_SOURCE } from '../model/memory.ts';
import { CLAUDE_CODE } from './claude-code/layout.ts';
import { readMemory } from './claude-code/memory.ts';
import { readClaudeCode } from './claude-code/read.ts';
import type { ReadReport, SourceGroup, SourceSession } from './source.ts';

type Reader = (group: SourceGroup, report: ReadReport) => Iterable<SourceSession>;

const readers = new Map<string, Reader>([
  [CLAUDE_CODE, readClaudeCode],
  [MEMORY_SOURCE, readMemory],
]);

export function readGroup(group: SourceGroup, report: ReadReport): Iterable<SourceSession> {
  return readers.get(group.format)?.(group, report) ?? [];
}
