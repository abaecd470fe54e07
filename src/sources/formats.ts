import { CLAUDE_CODE, MEMORY_SOURCE } from '../model/records.ts';
import { agentchat } from './agentchat.ts';
import { codingAgent } from './agents.ts';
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
import type { Format, ReadReport, SourceGroup, SourceSessions } from './source.ts';

/** The first that recognises a file reads it, so the least particular come last. */
const FORMATS = [printMode, claudeAi, dify, coral, agentchat, autogen, messages];

export const UNRECOGNISED = 'unrecognised';

export function opensAsSession(path: string, head: string): boolean {
  return JSONL.test(path) && /^\{"parentUuid":/m.test(head);
}

/** Goes by the file's first bytes. Undefined for Claude Code's session files too. */
export function formatOf(path: string): Format | undefined {
  const head = headOf(path);
  if (isZippedExport(path, head)) return claudeAi;
  if (opensAsSession(path, head)) return undefined;
  const opening = openingOf(head);
  return FORMATS.find(({ recognises }) => opening.some(recognises));
}

function named(format: string): Pick<Format, 'label' | 'read'> | undefined {
  return codingAgent(format) ?? FORMATS.find(({ name }) => name === format);
}

/** Undefined for Claude Code's own sessions, which need no label. */
export function labelOf(format: string): string | undefined {
  return named(format)?.label;
}

/** What a table calls a source. */
export function sourceName(format: string): string {
  return format === CLAUDE_CODE ? 'Claude Code' : (labelOf(format)?.replace(/^an? /, '') ?? format);
}

export function sharesIds({ format }: SourceGroup): boolean {
  return FORMATS.some((one) => one.name === format && one.sharesIds);
}

export function readGroup(group: SourceGroup, report: ReadReport): SourceSessions {
  if (group.format === CLAUDE_CODE) return readClaudeCode(group, report);
  if (group.format === MEMORY_SOURCE) return readMemory(group, report);
  if (group.format === UNRECOGNISED) report.skippedFiles += group.files.length;
  return named(group.format)?.read(group, report) ?? [];
}
