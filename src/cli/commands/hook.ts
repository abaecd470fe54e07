import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { Option, type Command } from 'commander';
import type { Run } from '../../pipeline/run.ts';
import { StemmaError } from '../../util/errors.ts';
import { commandLine } from '../command-line.ts';
import { addCommand, authorOption, type RootFlags } from '../options.ts';
import { withRun } from '../run.ts';
import { print, printAside, printJson } from '../terminal.ts';

interface HookFlags extends RootFlags {
  author?: string;
  print?: boolean;
  install?: boolean;
  uninstall?: boolean;
}

async function printSettings({ root, author }: HookFlags): Promise<void> {
  const { hookEntry } = await import('../../pipeline/hook/entry.ts');
  printJson({ hooks: { SessionEnd: [{ hooks: [hookEntry(root, author)] }] } });
  printAside(
    "\nMerge this into a project's .claude/settings.local.json to keep that project's sessions.\nTo keep every session, use --install instead.",
  );
}

async function install({ workspace, reporter }: Run, flags: HookFlags): Promise<void> {
  const { installHook } = await import('../../pipeline/hook/install.ts');
  const { path, hadHook, isChanged, isDisabled } = installHook(flags.root, flags.author);
  if (!existsSync(workspace.content))
    reporter.warn(
      `${workspace.root} is not an archive yet. If you meant another folder, undo this and give --root.`,
    );
  if (isDisabled) reporter.warn(`No hook runs while ${path} sets "disableAllHooks".`);
  if (isChanged) print(`${hadHook ? 'Updated' : 'Installed'} the hook in ${path}.`);
  else print(`The hook is already in ${path}.`);
  print(`Every session that your rules do not exclude is stored in ${workspace.root} as it ends.`);
  print(`To undo it: ${commandLine('hook', flags, '--uninstall')}`);
}

async function uninstall({ root }: HookFlags): Promise<void> {
  const { uninstallHook } = await import('../../pipeline/hook/install.ts');
  const { path, isChanged } = uninstallHook(root);
  print(isChanged ? `Removed the hook from ${path}.` : `${path} has no hook for this archive.`);
}

async function store(run: Run, { author }: HookFlags): Promise<void> {
  const { HOOK_HINT, storeEndedSession } = await import('../../pipeline/ingest/hook.ts');
  if (process.stdin.isTTY) throw new StemmaError('There is no input.', { hint: HOOK_HINT });
  const outcomes = await storeEndedSession(run, await text(process.stdin), author);
  for (const [id, outcome] of outcomes) print(`Session ${id}: ${outcome}.`);
  if (outcomes.length === 0) print('Nothing was stored: the session is empty or left out.');
}

export function addHook(program: Command): void {
  const summary = "store a session as it ends, from Claude Code's SessionEnd hook";
  addCommand(program, 'hook', summary, 'stemma hook --install --root ~/team-archive')
    .addOption(
      new Option('--install', "add the hook to Claude Code's user settings").conflicts([
        'uninstall',
        'print',
      ]),
    )
    .addOption(new Option('--uninstall', "take this archive's hook out of them").conflicts('print'))
    .option('--print', 'print the settings that make Claude Code run this')
    .addOption(authorOption())
    .action((flags: HookFlags) => {
      // The archive is not opened for this, since it may be gone or its config broken.
      if (flags.uninstall) return uninstall(flags);
      return withRun(flags, (run) => {
        if (flags.print) return printSettings(flags);
        return flags.install ? install(run, flags) : store(run, flags);
      });
    });
}
