import type { SessionContent, StoredRecord } from '../model/records.ts';
import type { Counts } from '../util/collections.ts';
import type { Warn } from '../util/errors.ts';
import type { JsonObject } from '../util/json.ts';

/** Files that are read together, apart from all others: for Claude Code, those of one name. */
export interface SourceGroup {
  format: string;
  name: string;
  files: string[];
  /** Changes when something is to be read again that the files' sizes and times do not show. */
  version?: string | undefined;
  /** Its files hold other groups too, as a database does. So only `version` tells of a change. */
  sharesFiles?: true;
}

/** A session as read from its source: cut to the allow-list, and not yet redacted. */
export interface SourceSession extends SessionContent {
  id: string;
  format: string;
  /** Titles of other sessions, which old versions of Claude Code wrote into any open file. */
  strayTitles: StoredRecord[];
  /** Titles, tags and pull requests whose records name another session. */
  strayLabels: StoredRecord[];
  /** Another session's file has the same name. */
  sharesName?: true | undefined;
  /**
   * Set for a history whose messages have no ids: whether its id comes from its opening words,
   * which another conversation may share, or from the source.
   */
  idFrom?: 'opening' | 'source';
}

export interface ReadReport {
  warn: Warn;
  unknownTypes: Counts;
  /** Files that hold no conversation. */
  skippedFiles: number;
}

export type SourceSessions = Iterable<SourceSession> | AsyncIterable<SourceSession>;

/** A format that is known by its content. */
export interface Format {
  /** Stored with its sessions, so it never changes. */
  name: string;
  /** Follows "From" on a session's page. */
  label: string;
  /** One conversation may span several files, so all are read together. */
  isPaged?: boolean;
  /** Two of its conversations may have one id, which the first to be stored keeps. See `withUniqueId`. */
  sharesIds?: true;
  /** Called with each of the objects that a file opens with. */
  recognises: (object: JsonObject, index: number) => boolean;
  read: (group: SourceGroup, report: ReadReport) => SourceSessions;
}

export function emptySession(id: string, format: string): SourceSession {
  return {
    id,
    format,
    main: [],
    subagents: new Map(),
    images: new Map(),
    outputs: new Map(),
    strayTitles: [],
    strayLabels: [],
  };
}
