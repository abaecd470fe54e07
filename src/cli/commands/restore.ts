import { resolve } from 'node:path';
import type { Command } from 'commander';
import { splitTarget } from '../../model/routes.ts';
import type { Restored } from '../../pipeline/restore/restore.ts';
import { formatNumber } from '../../util/format.ts';
import { cleanText, shorten } from '../../util/text.ts';
import { addCommand, jsonOption, parseFolder, typedFolder, type RootFlags } from '../options.ts';
import { withArchive } from '../run.ts';
import { formatCounts, print, printAside, printJson } from '../terminal.ts';

interface RestoreFlags extends RootFlags {
  into?: string;
  at?: string;
  json?: boolean;
}

function describe({ original, file, authors, redactions, withdrawn }: Restored, self: string) {
  const others = authors.filter((author) => author !== self);
  return [
    `Restored "${shorten(original.title, 80)}" as ${file}`,
    `Redacted values: ${formatCounts(redactions)}.${redactions.size > 0 ? ' The model sees a marker in the place of each.' : ''}`,
    withdrawn > 0 && `Withdrawn messages, left out: ${formatNumber(withdrawn)}.`,
    others.length > 0 &&
      `This is the work of ${others.join(' and ')}. Their conversation, tool results included, becomes the model's context, so resume it only if you trust it.`,
    'No permissions or settings were restored.',
  ].filter((line) => line !== false);
}

export function addRestore(program: Command): void {
  const command = addCommand(
    program,
    'restore <id>',
    'write a stored session as a new one, and print the command that resumes it',
    'stemma restore 77fb2c0a --root ~/team-archive',
  )
    .option('--into <dir>', 'the directory to work in (default: the current one)', parseFolder)
    .option('--at <uuid>', 'carry on from this message, as ID#UUID does (default: the last)')
    .addOption(jsonOption());
  command.action((target: string, flags: RestoreFlags) => {
    const [id, message] = splitTarget(target);
    if (message !== undefined && flags.at !== undefined)
      command.error('error: name the message either with --at or after #, not both');
    return withArchive(flags, async (archive, { workspace }) => {
      const { restoreSession } = await import('../../pipeline/restore/restore.ts');
      const { authorOf } = await import('../../pipeline/ingest/sources.ts');
      const self = await authorOf(workspace, undefined);
      const into = resolve(typedFolder(), flags.into ?? '.');
      const at = flags.at ?? message;
      const restored = restoreSession(workspace.store, archive, { id, at, into });
      const report = cleanText(describe(restored, self).join('\n'));
      if (flags.json) {
        printAside(report);
        printJson({ id: restored.id, file: restored.file, command: restored.command });
      } else print(`${report}\n\nTo carry on:\n  ${restored.command}`);
    });
  });
}
