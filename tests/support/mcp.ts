import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { checkout, scratch } from './stemma.ts';

/** Starts `stemma mcp` under the SDK's own client. */
export async function connect(root, home = checkout) {
  const client = new Client({ name: 'test', version: '1' });
  const faults = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [join(home, 'scripts/stemma.mjs'), 'mcp', '--root', root],
      env: { HOME: scratch(), CLAUDE_CONFIG_DIR: scratch() },
    }),
  );
  const call = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const parts = content.map(({ text }) => text);
    return { parts, text: parts.join('\n'), isError };
  };
  const json = async (name, input) => JSON.parse((await call(name, input)).text);
  return { client, faults, call, json };
}
