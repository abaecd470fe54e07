// Stores one session as it ends. It writes no cache that a build relies on, so one may be running.
import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { isSessionFile, SessionFinder } from '../../sources/claude-code/layout.ts';
import { storedIds } from '../../store/layout.ts';
import { findWithdrawals } from '../../store/tombstones.ts';
import { StemmaError } from '../../util/errors.ts';
import { asObject, asString, parseJson } from '../../util/json.ts';
import type { Run } from '../run.ts';
import { prepareScratch } from '../workspace.ts';
import type { StoreChange } from './group.ts';
import { newDirectories } from './notices.ts';
import { checkOwnSettings, withReviewedValues } from './own-rules.ts';
import { authorOf } from './sources.ts';
import { deliverLabels, findStrayTags } from './stray-labels.ts';

export const HOOK_HINT =
  'Claude Code runs this command, with JSON on standard input. `stemma hook --print` gives the settings.';

/** Undefined for a session that ended before its first message, and so has no file. */
function transcriptIn(input: string): string | undefined {
  const event = asObject(parseJson(input));
  const path = asString(event.transcript_path);
  if (!path) {
    throw new StemmaError("The hook's input is not a JSON object with a transcript_path.", {
      hint: HOOK_HINT,
    });
  }
  if (isSessionFile(path) && !path.includes('\0')) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isFile()) return resolve(path);
    if (!stats && basename(path, '.jsonl') === event.session_id) return undefined;
  }
  throw new StemmaError(
    "The hook's transcript_path is not a session file, so nothing was stored.",
    {
      hint: 'It must name a .jsonl file that exists. To store a folder, use `stemma ingest --source PATH`.',
    },
  );
}

export async function storeEndedSession(
  run: Run,
  input: string,
  givenAuthor: string | undefined,
): Promise<StoreChange['outcomes']> {
  const { workers, reporter } = run;
  const path = transcriptIn(input);
  if (path === undefined) return [];
  const finder = new SessionFinder();
  finder.addSessionAt(path);
  prepareScratch(run.workspace);
  checkOwnSettings(run);
  const author = await authorOf(run.workspace, givenAuthor);
  const workspace = await withReviewedValues(run, finder.groups(), author);

  const outcomes: StoreChange['outcomes'] = [];
  const withdrawals = findWithdrawals(workspace.store);
  const { tags } = await findStrayTags(run, []);
  for (const group of finder.groups()) {
    const result = await workers.run('ingestGroup', workspace, group, author, withdrawals, tags);
    for (const warning of result.warnings) reporter.warn(warning);
    if (!result.contents) {
      throw new StemmaError('The session could not be read, so it was not stored.', {
        hint: 'Mend the fault above, then run `stemma ingest`.',
      });
    }
    outcomes.push(...result.outcomes);
    const { sessions, strayLabels } = result.contents;
    const stored = strayLabels.length > 0 ? storedIds(workspace.store) : sessions;
    await deliverLabels(run, strayLabels, { stored, changed: new Set(sessions) }, withdrawals);
  }
  const added = newDirectories(workspace, new Map(outcomes.map(([id, outcome]) => [id, outcome])));
  for (const directory of added)
    reporter.warn(`This is the store's first session from ${directory}.`);
  return outcomes;
}
