import type { Command } from 'commander';
import { quotePath } from '../../util/paths.ts';
import { commandLine, shownPath } from '../command-line.ts';
import { addCommand, type RootFlags } from '../options.ts';
import { withRun } from '../run.ts';
import { print } from '../terminal.ts';

export function addInit(program: Command): void {
  const summary = 'make an archive folder that a team can share through git';
  addCommand(program, 'init', summary, 'stemma init --root ~/team-archive').action(
    (flags: RootFlags) =>
      withRun(flags, async (run) => {
        const { init } = await import('../../pipeline/init/init.ts');
        const files = init(run);
        for (const [file, isNew] of files) print(`${isNew ? 'Created' : 'Kept   '} ${file}`);

        const folder = shownPath(run.workspace.root);
        const steps = files.get('package.json')
          ? [
              ...(folder === '.' ? [] : [`cd ${quotePath(folder)}`]),
              'npm install',
              'git init && git add . && git commit -m "Start the archive"',
              'git remote add origin URL',
              'npm run stemma -- sync --source ~/.claude/projects/PROJECT',
            ]
          : [commandLine('sync', flags, '--source', '~/.claude/projects/PROJECT')];
        print(`\nNext:\n${steps.map((step) => `  ${step}`).join('\n')}`);
        print(
          '\nSync stops for a review before it shares anything. Whoever can read the repository can read it all.',
        );
      }),
  );
}
