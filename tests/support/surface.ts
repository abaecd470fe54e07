// All that the first promise covers, as one version of Stemma offers it for one archive.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { filesBelow } from '../../src/util/files.ts';
import { connect } from './mcp.ts';
import { scratch } from './stemma.ts';

/** Every field of a value, as a path in which the elements of a list are alike. */
function fieldsOf(value, path) {
  if (Array.isArray(value)) return value.flatMap((element) => fieldsOf(element, `${path}[]`));
  if (value === null || typeof value !== 'object') return [path];
  const inner = Object.entries(value).flatMap(([key, own]) => fieldsOf(own, `${path}.${key}`));
  return [path, ...inner];
}

function keysOf(schema, path) {
  const inner = schema.items ?? schema.additionalProperties;
  if (inner) return keysOf(inner, path);
  const keys = Object.entries(schema.properties ?? {});
  return [path, ...keys.flatMap(([key, value]) => keysOf(value, `${path}.${key}`))];
}

function flagsOf(run) {
  const commands = run('--help').match(/(?<=^ {2})[a-z]+(?= \[options\])/gm);
  return commands.flatMap((name) => {
    const flags = run(name, '--help').match(/(?<=^ {2}(?:-[a-z-]+, )?)--[a-z-]+/gm);
    return flags.map((flag) => `command ${name} ${flag}`);
  });
}

/** Hashed assets and the index's own files have no lasting address. Nor has a drawing's part. */
function addressesOf(dist) {
  const files = filesBelow(dist).filter((file) => !/^(?:_astro|pagefind)\//.test(file));
  return files.flatMap((file) => {
    const html = file.endsWith('.html') ? readFileSync(join(dist, file), 'utf8') : '';
    const ids = html.replace(/<svg[^]*?<\/svg>/g, '').matchAll(/<[^<>]* id="([^"]+)"/g);
    return [`address ${file}`, ...Array.from(ids, ([, id]) => `anchor ${file}#${id}`)];
  });
}

function exportsOf(run, root) {
  const [vault, file] = [join(scratch(), 'vault'), join(scratch(), 'archive.db')];
  run('export', '--root', root, '--all', '--out', vault);
  run('export', '--root', root, '--sqlite', file);
  const database = new sqlite.Database(file);
  const columns = database.all(
    "SELECT t.name || '.' || c.name AS name FROM sqlite_master t, pragma_table_info(t.name) c",
  );
  database.close();
  return [
    ...filesBelow(vault).map((path) => `vault ${path}`),
    ...columns.map(({ name }) => `column ${name}`),
  ];
}

async function toolsOf(home, root, id, query) {
  const { client, json } = await connect(root, home);
  const { tools } = await client.listTools();
  const calls = { search: { query }, list_sessions: {}, lineage: { id } };
  const fields = [];
  for (const [name, input] of Object.entries(calls))
    fields.push(...fieldsOf(await json(name, input), `answer ${name}`));
  await client.close();
  return [
    ...tools.flatMap(({ name, inputSchema }) => keysOf(inputSchema, `tool ${name}`)),
    ...fields,
  ];
}

/** Builds the archive at `root` with the checkout at `home`. `query` must find something. */
export async function surfaceOf(home, root, query) {
  const env = { PATH: process.env.PATH, HOME: scratch(), CLAUDE_CONFIG_DIR: scratch() };
  const run = (...args) =>
    execFileSync(process.execPath, [join(home, 'scripts/stemma.mjs'), ...args], {
      env,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: Infinity,
    });
  run('build', '--root', root, '--no-ingest', '--site', 'https://archive.example.org');
  const dist = join(root, 'dist');
  const catalogue = JSON.parse(readFileSync(join(dist, 'sessions.json'), 'utf8'));
  const fork = catalogue.sessions.find(({ parent }) => parent).id;
  const printed = (...args) =>
    fieldsOf(JSON.parse(run(...args, '--root', root, '--json')), `json ${args[0]}`);
  const fresh = scratch();
  run('init', '--root', fresh);

  const lines = [
    ...flagsOf(run),
    ...keysOf(JSON.parse(readFileSync(join(fresh, 'stemma.schema.json'), 'utf8')), 'config '),
    ...addressesOf(dist),
    ...fieldsOf(catalogue, 'json sessions.json'),
    ...catalogue.sessions.flatMap((session) =>
      Object.entries(session).map(
        ([key, value]) => `value ${session.id} ${key} ${JSON.stringify(value)}`,
      ),
    ),
    ...[['list'], ['search', query], ['lineage', fork]].flatMap((args) => printed(...args)),
    ...exportsOf(run, root),
    ...(await toolsOf(home, root, fork, query)),
  ];
  return [...new Set(lines)].sort();
}
