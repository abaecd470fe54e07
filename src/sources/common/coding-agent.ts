import type { Dialect } from '../../agents/common/agent.ts';
import type { JsonObject } from '../../util/json.ts';
import type { ReadReport, SourceGroup, SourceSessions } from '../source.ts';

/** All that Stemma knows of a coding agent other than Claude Code. */
export interface CodingAgent extends Dialect {
  /** Its name in the config. It is stored with its sessions, so it never changes. */
  name: string;
  /** The program's name, which follows "From" on a session's page. */
  label: string;
  /** Its own folder on this machine. */
  folder: () => string;
  /**
   * Where session files lie in such a folder, as a pattern for each part of the path. Logins lie
   * beside them, so nothing else there is opened.
   */
  paths: RegExp[][];
  /** Names beside those paths, such as its logins', that tell its own folder from a collection. */
  signs: string[];
  /** Knows a session file that lies elsewhere, by its name or by the object that it opens with. */
  recognises: (name: string, first: JsonObject) => boolean;
  /** Which files are read together. A group is read again whenever one of its files changes. */
  groupsOf: (files: string[]) => Omit<SourceGroup, 'format'>[];
  read: (group: SourceGroup, report: ReadReport) => SourceSessions;
}
