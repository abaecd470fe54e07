// Times `stemma mcp` under the SDK's client: npx tsx scripts/bench-mcp.ts ROOT [PAUSE_SECONDS]
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { packageRoot } from '../src/util/package.ts';

const QUERIES = ['error', 'test fails', '"does not work"', 'src/index.ts', 'the', 'zyzzyva'];

async function timed(label: string, work: () => Promise<unknown>): Promise<void> {
  const start = performance.now();
  await work();
  console.log(`${label}: ${Math.round(performance.now() - start)} ms`);
}

const [root = '.', pause = '0'] = process.argv.slice(2);
const client = new Client({ name: 'bench', version: '1' });
const args = [join(packageRoot, 'scripts/stemma.mjs'), 'mcp', '--root', root];
const env = { CLAUDE_CONFIG_DIR: process.env.CLAUDE_CONFIG_DIR ?? root };
await timed('Start', () =>
  client.connect(new StdioClientTransport({ command: process.execPath, args, env })),
);
await setTimeout(Number(pause) * 1000);
for (const query of QUERIES) {
  await timed(`Search for ${query}`, async () => {
    const { isError, content } = await client.callTool({ name: 'search', arguments: { query } });
    if (isError) throw new Error(JSON.stringify(content));
  });
}
await client.close();
