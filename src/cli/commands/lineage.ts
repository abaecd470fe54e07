import { Option, type Command } from 'commander';
import type { FamilyFormat } from '../../pipeline/query/answers.ts';
import { jsonOption } from '../filters.ts';
import { addCommand, type RootFlags } from '../options.ts';
import { withArchive } from '../run.ts';
import { print } from '../terminal.ts';

const FORMATS: FamilyFormat[] = ['text', 'mermaid', 'dot', 'json'];

export function addLineage(program: Command): void {
  addCommand(
    program,
    'lineage <id>',
    "print a session's family tree",
    'stemma lineage 77fb2c0a --format dot',
  )
    .addOption(new Option('--format <format>', 'how to print it').choices(FORMATS).default('text'))
    .addOption(jsonOption().conflicts('format'))
    .action((typed: string, flags: RootFlags & { json?: boolean; format: FamilyFormat }) =>
      withArchive(flags, async (archive, { workspace }) => {
        const { describeFamily } = await import('../../pipeline/query/answers.ts');
        print(describeFamily(workspace, archive, typed, flags.json ? 'json' : flags.format));
      }),
    );
}
