import { spawnSync } from 'node:child_process';
import type { Command } from 'commander';
import { formatBytes, plural } from '../../util/format.ts';
import { commandLine, shownPath } from '../command-line.ts';
import {
  addCommand,
  outOption,
  rewriteOption,
  withSiteOptions,
  type SourceFlags,
} from '../options.ts';
import { withRun } from '../run.ts';
import { ingestLines, print, printSummary } from '../terminal.ts';

interface BuildFlags extends SourceFlags {
  ingest: boolean;
  out?: string;
}

function isIgnoredByGit(store: string): boolean {
  return spawnSync('git', ['check-ignore', '--quiet', '.'], { cwd: store }).status === 0;
}

export function addBuild(program: Command): void {
  const example = 'stemma build --source ~/.claude --base /team/';
  withSiteOptions(addCommand(program, 'build', 'ingest sessions, then build the site', example))
    .option('--lock', 'encrypt the site with the passphrase in STEMMA_PASSPHRASE')
    .option('--no-lock', 'build plain files, also where the config or the last site is locked')
    .addOption(rewriteOption())
    .addOption(outOption('the folder to build into'))
    .action((flags: BuildFlags) =>
      withRun(flags, async (run) => {
        const { build } = await import('../../pipeline/build/build.ts');
        const { deviceNameWarnings, hostWarnings, longPathWarnings, totalBytes } =
          await import('../../pipeline/build/host-limits.ts');
        const { ingested, settings, out, rendered, sizes } = await build(run, {
          ...flags,
          sources: flags.source ?? [],
        });
        run.reporter.clear();
        const excesses = [
          ...hostWarnings(sizes),
          ...(settings.isLocked
            ? []
            : [...longPathWarnings(out, sizes), ...deviceNameWarnings(out, sizes)]),
        ];
        printSummary([
          ...ingestLines(ingested, run.reporter.warnings + excesses.length),
          [
            'Site',
            `${shownPath(out)} (${rendered > 0 ? `${plural(rendered, 'page')} rendered` : 'already up to date'})`,
          ],
          ['Locked', settings.isLocked && 'with the passphrase in STEMMA_PASSPHRASE'],
          ['Size', `${formatBytes(totalBytes(sizes))} in ${plural(sizes.size, 'file')}`],
        ]);
        // Printed with the summary, because the reporter stops showing warnings after a limit.
        for (const excess of excesses) print(`\nWarning: ${excess}`);
        if (settings.isExample) {
          print(
            '\nNo sessions were found, so this site shows the bundled examples, which are invented.',
          );
          print(`To publish your own: ${commandLine('build', flags, '--source', 'PATH')}`);
        } else if (rendered > 0 && isIgnoredByGit(run.workspace.store)) {
          print(
            '\nGit ignores the store here, and it outlives the sessions that Claude Code deletes.',
          );
          print(
            `To start an archive that tracks it: ${commandLine('init', { root: '../team-archive' })}`,
          );
        }
        print(`\nNext: ${commandLine('preview', flags)}`);
      }),
    );
}

export function addPassphrase(program: Command): void {
  const summary = 'print a strong new passphrase for a locked site';
  addCommand(
    program,
    'passphrase',
    summary,
    'export STEMMA_PASSPHRASE=$(stemma passphrase)',
  ).action(async () => {
    print((await import('../../pipeline/lock/passphrase.ts')).newPassphrase());
  });
}
