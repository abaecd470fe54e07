import type { Counts } from '../model/collections.ts';
import type { SessionContent, StoredRecord } from '../model/records.ts';
import type { Warn } from './jsonl.ts';

/** Files that are read together, apart from all others: for Claude Code, one session's. */
export interface SourceGroup {
  format: string;
  name: string;
  files: string[];
}

/** A session as read from its source: cut to the allow-list, and not yet redacted. */
export interface SourceSession extends SessionContent {
  id: string;
  format: string;
  /** Titles of other sessions, which old versions of Claude Code wrote into any open file. */
  strayTitles: StoredRecord[];
}

export interface ReadReport {
  warn: Warn;
  unknownTypes: Counts;
  /** Files that hold no conversation. */
  skippedFiles: number;
}

export function emptySession(id: string, format: string): SourceSession {
  return {
    id,
    format,
    main: [],
    agents: new Map(),
    images: new Map(),
    outputs: new Map(),
    strayTitles: [],
  };
}
