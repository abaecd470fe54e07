// The filters that every command and tool takes, so that each means the same in all of them.
import { resolve } from 'node:path';
import { hideHomeFolders } from '../redact/home.ts';
import { StemmaError } from '../util/errors.ts';
import { holdsPath, isWindowsPath, normalisePath } from '../util/paths.ts';
import { DATE_EXAMPLES, parsePeriod, type Period } from '../util/periods.ts';
import type { Archive, Session } from './archive.ts';

/** The filters as the user typed them. */
export interface Filters {
  directory?: string | undefined;
  author?: string | undefined;
  source?: string | undefined;
  tag?: string | undefined;
  since?: string | undefined;
  until?: string | undefined;
}

function periodOf(typed: string | undefined): Period | undefined {
  if (typed === undefined) return undefined;
  const period = parsePeriod(typed);
  if (period) return period;
  throw new StemmaError(`"${typed}" is not a date that Stemma can read.`, {
    hint: `Write it like ${DATE_EXAMPLES}.`,
  });
}

/** A path as the store would have recorded it. A relative one starts from the current folder. */
function recordedPath(typed: string): string {
  const isWhole = isWindowsPath(typed) || /^(?:~$|~?\/)/.test(typed);
  return normalisePath(hideHomeFolders(isWhole ? typed : resolve(typed)));
}

function isSame(a: string, b: string): boolean {
  return a.normalize().toLowerCase() === b.normalize().toLowerCase();
}

export class Selection {
  private readonly directory: string | undefined;
  private readonly period: Period | undefined;

  constructor(private readonly filters: Filters) {
    const { directory, since, until } = filters;
    this.directory = directory === undefined ? undefined : recordedPath(directory);
    if (since === undefined && until === undefined) return;
    this.period = {
      start: periodOf(since)?.start ?? -Infinity,
      end: periodOf(until)?.end ?? Infinity,
    };
    if (this.period.start >= this.period.end) {
      throw new StemmaError(`No time is both since "${since ?? ''}" and until "${until ?? ''}".`, {
        hint: 'Swap the two dates.',
      });
    }
  }

  get isEverything(): boolean {
    const { directory, author, source, tag } = this.filters;
    return !this.hasDates && (directory ?? author ?? source ?? tag) === undefined;
  }

  get hasDates(): boolean {
    return this.period !== undefined;
  }

  /** Newest first. */
  sessionsOf(archive: Archive): Session[] {
    const { author, source, tag } = this.filters;
    return [...archive.sessions.values()].filter(
      (session) =>
        this.holdsDirectory(session) &&
        this.overlaps(session.startedAt, session.endedAt) &&
        (author === undefined || isSame(session.author, author)) &&
        (source === undefined || isSame(session.source, source)) &&
        (tag === undefined || session.tags.some((own) => isSame(own, tag))),
    );
  }

  /** A note has an author and tags, but no directory or source. */
  holdsNote(note: { author?: string[]; tag?: string[] }): boolean {
    const has = (name: 'author' | 'tag', wanted = this.filters[name]) =>
      wanted === undefined || (note[name] ?? []).some((own) => isSame(own, wanted));
    return (this.directory ?? this.filters.source) === undefined && has('author') && has('tag');
  }

  /** Whether a time, or any part of the span between two times, is within the dates. */
  overlaps(start: string | null | undefined, end = start): boolean {
    const { period } = this;
    if (!period) return true;
    return Date.parse(start ?? '') < period.end && Date.parse(end ?? '') >= period.start;
  }

  /** Matches the session's launch directory, or either of its places. */
  private holdsDirectory({ directory: launched, place, pathPlace, isWindows }: Session): boolean {
    const { directory, filters } = this;
    if (directory === undefined) return true;
    return [directory, filters.directory ?? directory].some((wanted) =>
      [launched, place, pathPlace].some(
        (path) => path !== null && holdsPath(wanted, path, isWindows),
      ),
    );
  }
}
