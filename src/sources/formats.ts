import { CLAUDE_CODE, MEMORY_SOURCE } from '../model/sources.ts';
import { agentchat } from './agentchat.ts';
import { autogen } from './autogen.ts';
import { claudeAi } from './claude-ai/read.ts';
import { isZippedExport } from './claude-ai/zip.ts';
import { JSONL } from './claude-code/layout.ts';
import { readMemory } from './claude-code/memory.ts';
import { printMode } from './claude-code/print-mode.ts';
import { readClaudeCode } from './claude-code/read.ts';
import { coral } from './coral.ts';
import { dify } from './dify.ts';
import { headOf, openingOf } from './documents.ts';
import { messages } from './messages.ts';
import type { Format, Reader, ReadReport, SourceGroup } from './source.ts';

/** The first that recognises a file reads it, so the least particular come last. */
const FORMATS = [printMode, claudeAi, dify, coral, agentchat, autogen, messages];

export const UNRECOGNISED = 'unrecognised';

const countSkipped: Reader = ({ files }, report) => {
  report.skippedFiles += files.length;
  return [];
};

const readers = new Map<string, Reader>([
  [CLAUDE_CODE, readClaudeCode],
  [MEMORY_SOURCE, readMemory],
  [UNRECOGNISED, countSkipped],
  ...FORMATS.map(({ name, read }) => [name, read] as const),
]);

/** By its first bytes. Undefined for Claude Code's session files, too. */
export function formatOf(path: string): Format | undefined {
  const head = headOf(path);
  if (isZippedExport(path, head)) return claudeAi;
  if (JSONL.test(path) && /^\{"parentUuid":/m.test(head)) return undefined;
  const opening = openingOf(head);
  return FORMATS.find(({ recognises }) => opening.some(recognises));
}

/** Undefined for Claude Code's own sessions, which need none. */
export function labelOf(format: string): string | undefined {
  return FORMATS.find(({ name }) => name === format)?.label;
}

export function readGroup(group: SourceGroup, report: ReadReport): ReturnType<Reader> {
  return readers.get(group.format)?.(group, report) ?? [];
}
