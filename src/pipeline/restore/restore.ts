// Writes a stored session into its agent's own folder, as a new session that can be resumed.
import { mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { agentOf } from '../../sources/agents.ts';
import { ancestorsOf, findSession, type Archive, type Session } from '../../archive/archive.ts';
import { contextOf } from '../../archive/context.ts';
import { openSession } from '../../archive/open.ts';
import { countMarkers } from '../../redact/marker.ts';
import { distinct, type Counts } from '../../util/collections.ts';
import { errorMessage, explain, StemmaError } from '../../util/errors.ts';
import { remove } from '../../util/files.ts';
import { quotePath } from '../../util/paths.ts';
import { imagePaths } from '../images.ts';
import { findPoint, inheritedPath } from './history.ts';
import { mover } from './move.ts';

export interface RestoreRequest {
  id: string;
  /** The message to end with, by its uuid or a prefix. The default is the last. */
  at: string | undefined;
  into: string;
}

export interface Restored {
  id: string;
  file: string;
  command: string;
  /** The session that the new one is a fork of. */
  original: Session;
  /** Whose conversation it holds. */
  authors: string[];
  redactions: Counts;
  withdrawn: number;
}

function realDirectory(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync.native(path);
  throw new StemmaError(`Cannot restore into "${path}": there is no such directory.`, {
    hint: 'Give --into the directory to work in, such as your checkout of the project.',
  });
}

function restorerOf({ id, source, sourceLabel, isWithdrawn }: Session) {
  const { restore } = agentOf(source);
  if (isWithdrawn)
    throw new StemmaError(`Session ${id} was withdrawn, so it cannot be restored.`, {
      hint: '`stemma list` gives the sessions that the archive still holds.',
    });
  if (restore) return restore;
  throw new StemmaError(
    `Session ${id} is from ${sourceLabel ?? source}, which Stemma cannot restore.`,
    { hint: `\`stemma export ${id} --brief\` writes a hand-off to start a new session with.` },
  );
}

function imageReader(store: string, chain: Session[]) {
  const paths = imagePaths(store, chain);
  return (name: string) => {
    const path = paths.get(name);
    return path === undefined ? undefined : readFileSync(path);
  };
}

/** Never replaces a file, and leaves no part of one. Only its owner can read it. */
function addFile(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, text, { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall === 'write') remove(file);
    throw new StemmaError(explain(error)?.message ?? errorMessage(error), {
      hint: `Nothing was restored. Make sure that you can add a file to ${dirname(file)}.`,
      cause: error,
    });
  }
}

export function restoreSession(store: string, archive: Archive, request: RestoreRequest): Restored {
  const session = findSession(archive, request.id);
  const restore = restorerOf(session);
  const directory = realDirectory(request.into);
  const open = openSession(store, contextOf(archive, session));
  const whole = [session, ...ancestorsOf(archive, session)];
  const point = request.at === undefined ? undefined : findPoint(open, whole, request.at);
  const chain = point?.chain ?? whole;
  const [original = session] = chain;

  // A session that was only handed a plan holds nothing of those before it.
  const holders = chain.slice(
    0,
    chain.findIndex(({ descent }) => descent.inheritedThrough === null) + 1 || undefined,
  );
  const restored = restore(inheritedPath(open, chain, point?.line), {
    original: original.id,
    directory,
    move: mover(holders, directory),
    readImage: imageReader(store, holders),
  });
  if (!restored) {
    const where = point ? ' up to that message' : ' of its own';
    throw new StemmaError(`Session ${session.id} has no conversation${where} to restore.`, {
      hint: point
        ? 'Give a later message. After a compaction, the first that will do is its summary.'
        : 'If its main file is on this machine, run `stemma ingest` first.',
    });
  }

  const { id, file, text, command, sources } = restored;
  addFile(file, text);
  const redactions: Counts = new Map();
  countMarkers(text, redactions);
  return {
    id,
    file,
    command: `cd ${quotePath(directory)} && ${command}`,
    original,
    authors: distinct(holders.flatMap(({ author, isWithdrawn }) => (isWithdrawn ? [] : author))),
    redactions,
    withdrawn: [...sources].filter(({ withdrawn }) => withdrawn).length,
  };
}
