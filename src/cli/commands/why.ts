import type { Command } from 'commander';
import type { WhyMatch } from '../../pipeline/why/why.ts';
import { formatDateTime } from '../../util/format.ts';
import { shorten } from '../../util/text.ts';
import { addCommand, jsonOption, typedFolder, type RootFlags } from '../options.ts';
import { withArchive } from '../run.ts';
import { print, printAside, printJson } from '../terminal.ts';

function describe({ author, time, title, evidence, prompt, reason, url }: WhyMatch): string {
  return [
    `${[author, time && formatDateTime(time)].filter(Boolean).join(', ')}: ${evidence}`,
    `  Session  ${shorten(title, 100)}`,
    prompt && `  Asked    ${prompt}`,
    reason && `  Reason   ${reason}`,
    `  ${url}`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function addWhy(program: Command): void {
  const summary =
    "find the session behind a commit, a pull request ('#N'), a file, or FILE:LINE[-LINE]";
  addCommand(program, 'why <target>', summary, 'stemma why src/alarm.py:42 --root ~/team-archive')
    .addOption(jsonOption())
    .action((target: string, flags: RootFlags & { json?: boolean }) =>
      withArchive(flags, async (archive, { workspace }) => {
        const { why } = await import('../../pipeline/why/why.ts');
        const { matches, whyNone } = why(workspace, archive, target, typedFolder());
        if (whyNone) printAside(whyNone);
        if (flags.json) printJson({ matches });
        else if (!whyNone) print(matches.map(describe).join('\n\n'));
      }),
    );
}
