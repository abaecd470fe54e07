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
              'git init',
              'npm install',
              'npm run build -- --source ~/.claude/projects/PROJECT',
              'npm run preview',
            ]
          : [commandLine('build', flags, '--source', '~/.claude/projects/PROJECT')];
        print(`\nNext:\n${steps.map((step) => `  ${step}`).join('\n')}`);
        print(
          '\nRead the site before you commit. Whoever can read the repository can read it all.',
        );
      }),
  );
}
