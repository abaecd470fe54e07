// Where OpenCode keeps its sessions.
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';

/** Builds other than the released one add their channel's name. */
const DATABASE = /^opencode(?:-[\w.-]+)?\.db$/;
const SESSION_FILE = /^ses_.+\.json$/;

function dataFolder(): string {
  return join(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'opencode');
}

function chosenDatabase(): string | undefined {
  const path = process.env.OPENCODE_DB;
  return path && path !== ':memory:' ? resolve(dataFolder(), path) : undefined;
}

export function folder(): string {
  const chosen = chosenDatabase();
  return chosen ? dirname(chosen) : dataFolder();
}

export function paths(): RegExp[][] {
  const name = basename(chosenDatabase() ?? '').replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  return [
    [DATABASE],
    ...(name ? [[new RegExp(`^${name}$`)]] : []),
    [/^exports$/, SESSION_FILE],
    // These are found only in order to say that they are not read.
    [/^storage$/, /^session$/, /^\w+$/, SESSION_FILE],
  ];
}

export function kindOf(path: string): 'database' | 'export' | 'storage' {
  if (/[\\/]storage[\\/]session[\\/]\w+[\\/][^\\/]+\.json$/.test(path)) return 'storage';
  return /\.(?:json|jsonl|ndjson|log)$/i.test(path) ? 'export' : 'database';
}
