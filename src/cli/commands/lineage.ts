import { Option, type Command } from 'commander';
import { routes } from '../../model/routes.ts';
import { jsonOption } from '../filters.ts';
import { addCommand, withArchive, type RootFlags } from '../options.ts';
import { print } from '../terminal.ts';

const FORMATS = ['text', 'mermaid', 'dot', 'json'] as const;

export function addLineage(program: Command): void {
  addCommand(
    program,
    'lineage <id>',
    "print a session's family tree",
    'stemma lineage 77fb2c0a --format dot',
  )
    .addOption(new Option('--format <format>', 'how to print it').choices(FORMATS).default('text'))
    .addOption(jsonOption().conflicts('format'))
    .action(
      (typed: string, flags: RootFlags & { json?: boolean; format: (typeof FORMATS)[number] }) =>
        withArchive(flags, async (archive, { workspace }) => {
          const { findSession } = await import('../../archive/find.ts');
          const { familyAround } = await import('../../archive/archive.ts');
          const { toDot } = await import('../../emit/lineage/dot.ts');
          const { toMermaid } = await import('../../emit/lineage/mermaid.ts');
          const { toTextTree } = await import('../../emit/lineage/tree.ts');
          const { linker } = await import('../../pipeline/query/answers.ts');
          const session = findSession(archive, typed);
          const family = familyAround(archive, session);
          const address = linker(workspace);
          const link = (id: string) => address(routes.session(id));
          const printers = {
            text: () => toTextTree(family, session.id),
            mermaid: () => toMermaid(family.members, { link, current: session.id }),
            dot: () => toDot(family.members, { link }),
            json: () => JSON.stringify({ root: family.root, sessions: family.members }, null, 2),
          };
          print(printers[flags.json ? 'json' : flags.format]().trimEnd());
        }),
    );
}
