import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { StemmaError } from '../../util/errors.ts';
import { packageRoot } from '../../util/package.ts';
import { quotePath } from '../../util/paths.ts';
import { addCommand, authorOption, type RootFlags } from '../options.ts';
import { withRun } from '../run.ts';
import { print } from '../terminal.ts';

interface HookFlags extends RootFlags {
  author?: string;
  print?: boolean;
}

/** The longest timeout allowed. With none set, all SessionEnd hooks share 1.5 seconds. */
const TIMEOUT_SECONDS = 60;

/** A hook runs in the session's directory, and with a PATH that may hold neither Node nor Stemma. */
function settingsFor({ root, author }: HookFlags): object {
  const script = join(packageRoot, 'scripts', 'stemma.mjs');
  const command = [
    ...[process.execPath, script].map(quotePath),
    `hook --root ${quotePath(resolve(root))}`,
    ...(author === undefined ? [] : [`--author '${author.replaceAll("'", "'\\''")}'`]),
  ].join(' ');
  return {
    hooks: { SessionEnd: [{ hooks: [{ type: 'command', command, timeout: TIMEOUT_SECONDS }] }] },
  };
}

export function addHook(program: Command): void {
  const summary = "store a session as it ends, from Claude Code's SessionEnd hook";
  addCommand(program, 'hook', summary, 'stemma hook --print --root ~/team-archive')
    .option('--print', 'print the settings that make Claude Code run this')
    .addOption(authorOption())
    .action((flags: HookFlags) =>
      withRun(flags, async (run) => {
        if (flags.print) {
          print(JSON.stringify(settingsFor(flags), null, 2));
          process.stderr.write(
            "\nMerge this into a project's .claude/settings.local.json to keep that project's sessions,\nor into ~/.claude/settings.json to keep every session.\n",
          );
          return;
        }
        const { HOOK_HINT, storeEndedSession } = await import('../../pipeline/ingest/hook.ts');
        if (process.stdin.isTTY) throw new StemmaError('There is no input.', { hint: HOOK_HINT });
        const outcomes = await storeEndedSession(run, await text(process.stdin), flags.author);
        for (const [id, outcome] of outcomes) print(`Session ${id}: ${outcome}.`);
        if (outcomes.length === 0) print('Nothing was stored: the session is empty or left out.');
      }),
    );
}
