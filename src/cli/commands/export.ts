import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { writeAtomically } from '../../model/files.ts';
import { addCommand, withArchive, type RootFlags } from '../options.ts';

interface ExportFlags extends RootFlags {
  out?: string;
  tools: boolean;
  thinking: boolean;
}

export function addExport(program: Command): void {
  addCommand(
    program,
    'export <id>',
    'write a whole conversation as Markdown',
    'stemma export 77fb2c0a --no-tools --out frost.md',
  )
    .option(
      '--out <file>',
      'write to this file, with its images beside it (default: standard output)',
    )
    .option('--no-tools', 'leave out tool calls and subagents')
    .option('--no-thinking', 'leave out thinking')
    .action((id: string, flags: ExportFlags) =>
      withArchive(flags, async (archive, { workspace: { store } }) => {
        const { findSession } = await import('../../archive/find.ts');
        const { contextOf } = await import('../../archive/context.ts');
        const { openSession } = await import('../../archive/open.ts');
        const { sessionMarkdown } = await import('../../emit/markdown/document.ts');
        const { copyImages } = await import('../../pipeline/generate-session.ts');
        const open = openSession(store, contextOf(archive, findSession(archive, id)));
        const markdown = sessionMarkdown(open, flags);
        const { out } = flags;
        if (out === undefined) return void process.stdout.write(markdown);
        writeAtomically(out, markdown);
        for (const holder of [open.session, ...open.ancestors]) {
          const folder = `${holder.id}/files/`;
          if (markdown.includes(`](${folder}`))
            copyImages(store, holder.id, (name) => join(dirname(out), folder, name));
        }
      }),
    );
}
