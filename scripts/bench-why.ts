// Asks `why` about lines that only one session wrote. docs/changes.md gives the method and the figure.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { editsOf } from '../src/archive/changes/edits.ts';
import { contextOf } from '../src/archive/context.ts';
import { openSession } from '../src/archive/open.ts';
import { readArchive } from '../src/pipeline/load/load.ts';
import { why } from '../src/pipeline/why/why.ts';
import { Workers } from '../src/pipeline/workers/workers.ts';
import { openWorkspace } from '../src/pipeline/workspace.ts';
import { append, compare, distinct } from '../src/util/collections.ts';
import { remove, writeFile } from '../src/util/files.ts';
import { hash } from '../src/util/ids.ts';
import { isWholePath, pathFrom } from '../src/util/paths.ts';

const [root, seed = 'why'] = process.argv.slice(2);
if (root === undefined) {
  console.error('Usage: npm run bench:why -- ARCHIVE [SEED]');
  process.exit(2);
}

const LINES = 300;
const LEAST_LENGTH = 30;

// Threads run the compiled code, so here every job stays on this one.
const workers = Object.assign(new Workers(), { expect: () => undefined });
const reporter = { stage: () => () => undefined, warn: console.error };
await readArchive(
  { workspace: await openWorkspace(root), workers, reporter },
  (archive, { workspace }) => {
    // What was written is taken from the calls' inputs, and not from the diffs that `why` goes by.
    const writers = new Map<string, string[]>();
    const questions = new Map<
      string,
      { session: string; path: string; text: string[]; line: string }
    >();
    for (const session of archive.sessions.values()) {
      for (const [whole, edits] of editsOf(
        openSession(workspace.store, contextOf(archive, session)),
      )) {
        const path = pathFrom(session.directory, whole);
        const written = edits.flatMap(({ file: { edit, isNew } }) => {
          if (edit.type === 'write') return isNew ? (edit.text ?? '').split('\n') : [];
          const pairs = edit.type === 'replace' ? edit.replacements : [];
          return pairs.flatMap(({ before, after }) =>
            after.split('\n').filter((line) => !before.includes(line.trim())),
          );
        });
        const text = edits.at(-1)?.after?.split('\n') ?? written;
        for (const line of written
          .map((one) => one.trim())
          .filter((one) => one.length >= LEAST_LENGTH)) {
          append(writers, line, session.id);
          if (!isWholePath(path) && text.filter((one) => one.trim() === line).length === 1)
            questions.set(line, { session: session.id, path, text, line });
        }
      }
    }
    const chosen = [...questions.values()]
      .filter(({ line }) => distinct(writers.get(line) ?? []).length === 1)
      .sort((a, b) => compare(hash(seed + a.line), hash(seed + b.line)))
      .slice(0, LINES);
    const folder = mkdtempSync(join(tmpdir(), 'stemma-why-'));
    const firsts = chosen.map(({ session, path, text, line }) => {
      writeFile(join(folder, path), text.join('\n'));
      const number = text.findIndex((one) => one.trim() === line) + 1;
      const [first] = why(workspace, archive, `${path}:${number}`, folder).matches;
      return first ? first.session === session : undefined;
    });
    remove(folder);
    const tally = (outcome: boolean | undefined) => firsts.filter((one) => one === outcome).length;
    console.log(
      `Of ${chosen.length} lines, ${tally(true)} lead to their session first, ${tally(false)} to another, and ${tally(undefined)} are not known.`,
    );
  },
);
