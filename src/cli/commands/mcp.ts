import type { Command } from 'commander';
import { addCommand, type RootFlags } from '../options.ts';

export function addMcp(program: Command): void {
  addCommand(
    program,
    'mcp',
    'let an agent search and read the archive, as an MCP server on standard input and output',
    'claude mcp add --scope user stemma -- node /path/to/stemma/scripts/stemma.mjs mcp --root /path/to/archive',
  ).action(async ({ root }: RootFlags) => {
    const { serve } = await import('../mcp/server.ts');
    serve(root, program.version() ?? '');
  });
}
