import type { Command } from 'commander';
import type { BuiltSite } from '../../pipeline/remove/purge.ts';
import type { Removal } from '../../pipeline/remove/remove.ts';
import { StemmaError } from '../../util/errors.ts';
import { plural } from '../../util/format.ts';
import { commandLine, shownPath } from '../command-line.ts';
import { addCommand, requireRoot, type RootFlags } from '../options.ts';
import { withRun, type TerminalRun } from '../run.ts';
import { print } from '../terminal.ts';

const BEYOND_REACH = `
Beyond Stemma's reach, and still holding it:
  Git history, here and in every clone, if it was ever committed. Only rewriting the history removes it.
  Old deployments, which some hosts keep reachable, and any export or download.
  The agent's own file, which is never changed. It will not be ingested again.
If it held a secret, replace the secret. Then sync or commit the store, and deploy again.`;

function printRemaining(heading: string, messages: string[]): void {
  if (messages.length > 0) print(`\n${heading}, and stay unless you withdraw them too:`);
  for (const message of messages) print(`  ${message}`);
}

function printRemoval(removal: Removal, dryRun: boolean): void {
  const { id, message, records, fileCopies, quoting, onSameFile } = removal;
  const subject = message === undefined ? `session ${id}` : `message ${message} of session ${id}`;
  print(
    records.size === 0
      ? `Already withdrawn: ${subject}.`
      : `${dryRun ? 'Would withdraw' : 'Withdrew'} ${subject}:`,
  );
  for (const [session, amount] of records) print(`  ${session}  ${plural(amount, 'record')}`);
  for (const [session, amount] of fileCopies)
    print(`  ${session}  ${plural(amount, 'later copy', 'later copies')} of its file`);
  printRemaining('These messages repeat its words', quoting);
  printRemaining('These calls may show parts of the same file', onSameFile);
}

const OMISSIONS = { faulty: 'the faulty notes', all: 'the notes' };

async function rebuildSites(run: TerminalRun, sites: BuiltSite[]): Promise<void> {
  const { rebuildSite } = await import('../../pipeline/remove/rebuild.ts');
  const { NoPassphrase } = await import('../../pipeline/lock/passphrase.ts');
  const failures: string[] = [];
  let cause: Error | undefined;
  for (const site of sites) {
    const result = await rebuildSite(run, site);
    const out = shownPath(site.out);
    run.reporter.clear();
    if (!result.isBuilt && result.fault instanceof NoPassphrase) {
      print(
        `\nEmptied ${out}, which is locked. To build it again, set STEMMA_PASSPHRASE and run: ${commandLine('build', { root: run.workspace.root, out: site.out }, '--no-ingest', '--base', site.base)}`,
      );
    } else if (!result.isBuilt) {
      cause = result.fault;
      failures.push(`${out} was emptied, and could not be built again: ${cause.message}`);
    } else if (result.omitsNotes === undefined) print(`\nBuilt ${out} again, without it.`);
    else
      print(
        `\nBuilt ${out} again, without it and without ${OMISSIONS[result.omitsNotes]}. Mend them, and build again.`,
      );
  }
  // The fault's own hint is left out, since it may say that the last site is intact.
  if (failures.length > 0)
    throw new StemmaError(failures.join('\n'), {
      hint: 'The withdrawal is complete. Mend that, then run `stemma build --no-ingest`.',
      cause,
    });
}

export function addRemove(program: Command): void {
  const summary = 'withdraw a session, or with ID#UUID one message, for good';
  addCommand(program, 'remove <id>', summary, "stemma remove '77fb2c0a#3f65e48e' --dry-run")
    .option('--dry-run', 'show what would go, and change nothing')
    .action((target: string, { dryRun = false, ...flags }: RootFlags & { dryRun?: boolean }) =>
      withRun(flags, async (run) => {
        requireRoot(flags.root);
        const { withdrawTarget } = await import('../../pipeline/remove/remove.ts');
        const removal = await withdrawTarget(run, target, dryRun);
        run.reporter.clear();
        printRemoval(removal, dryRun);
        print(BEYOND_REACH);
        await rebuildSites(run, removal.sites);
      }),
    );
}
