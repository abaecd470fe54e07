// Gets one's own rules ready, before new text is stored.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LOCAL_FILE } from '../../config/local.ts';
import type { SourceGroup } from '../../sources/source.ts';
import { placesIn, readDecisions } from '../../store/decisions.ts';
import { explain, StemmaError } from '../../util/errors.ts';
import { isUuid } from '../../util/ids.ts';
import { Repository } from '../git/repository.ts';
import { withReviewed } from '../rules.ts';
import type { Run } from '../run.ts';
import type { Workspace } from '../workspace.ts';
import { findSources } from './sources.ts';

export function checkOwnSettings({ workspace, reporter }: Run): void {
  const { root, rules } = workspace;
  const [missing] = rules.missingFiles;
  if (missing !== undefined) {
    throw new StemmaError(`${missing} does not exist, so its values cannot be redacted.`, {
      hint: `Correct redact.secretsFrom. A path starts from the archive folder, or from ~. Files that only you have belong in ${LOCAL_FILE}.`,
    });
  }
  if (existsSync(join(root, LOCAL_FILE)) && Repository.around(root)?.keepOut(LOCAL_FILE).isTracked)
    reporter.warn(
      `Git tracks ${LOCAL_FILE}, so it is not private. Run: git rm --cached ${LOCAL_FILE}`,
    );
}

/** A fault in another source must not stop the ones that were asked for. */
function configuredGroups(run: Run): SourceGroup[] {
  const reporter = { ...run.reporter, warn: () => undefined };
  try {
    return [...findSources({ ...run, reporter }, []).groups.values()];
  } catch (error) {
    if (explain(error)) return [];
    throw error;
  }
}

/** The workspace, with the values that a review redacted among its own rules. They are read again from the sources. */
export async function withReviewedValues(
  run: Run,
  given: SourceGroup[],
  author: string,
): Promise<Workspace> {
  const { workspace, workers } = run;
  const places = placesIn(readDecisions(workspace.review), 'redact');
  if (places.size === 0) return workspace;
  const groups = new Map(
    [...given, ...configuredGroups(run)].map((one) => [one.files.join(), one]),
  );
  // Only files that are named by a uuid tell which session they hold without being read.
  const found = await Promise.all(
    [...groups.values()]
      .filter(({ name }) => places.has(name) || !isUuid(name))
      .map((group) => workers.run('redactedValuesIn', workspace, group, author, places)),
  );
  const { rules } = workspace;
  return { ...workspace, rules: { ...rules, own: withReviewed(rules.own, found.flat()) } };
}
