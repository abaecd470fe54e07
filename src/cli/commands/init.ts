import type { Command } from 'commander';
import { quotePath } from '../../util/paths.ts';
import { commandLine, shownPath } from '../command-line.ts';
import { addCommand, type RootFlags } from '../options.ts';
import { withRun } from '../run.ts';
import { print } from '../terminal.ts';

export function addInit(program: Command): void {
  const summary = 'make an archive folder that a team can share through git';
  addCommand(program, 'init', summary, 'stemma init --lock --root ~/team-archive')
    .option('--lock', 'make its site a locked one, which any host may serve')
    .action((flags: RootFlags & { lock?: boolean }) =>
      withRun(flags, async (run) => {
        const { init } = await import('../../pipeline/init/init.ts');
        const { newPassphrase } = await import('../../pipeline/lock/passphrase.ts');
        const files = init(run, flags.lock);
        for (const [file, isNew] of files) print(`${isNew ? 'Created' : 'Kept   '} ${file}`);

        const folder = shownPath(run.workspace.root);
        const steps = files.get('package.json')
          ? [
              ...(folder === '.' ? [] : [`cd ${quotePath(folder)}`]),
              'npm install',
              'git init && git add . && git commit -m "Start the archive"',
              'git remote add origin URL',
              'npm run stemma -- sync --review --source ~/.claude/projects/PROJECT',
            ]
          : [commandLine('sync', flags, '--review', '--source', '~/.claude/projects/PROJECT')];
        print(`\nNext:\n${steps.map((step) => `  ${step}`).join('\n')}`);
        if (flags.lock)
          print(
            `\nThe config locks the site. Keep this new passphrase, or one of your own, in a password manager, and as the\nrepository's Actions secret STEMMA_PASSPHRASE. It is written nowhere: ${newPassphrase()}`,
          );
        print(
          '\nSync shares nothing until you have reviewed it. Whoever can read the repository can read it all.',
        );
      }),
    );
}
