// Node 20 cannot run TypeScript, and later versions refuse to inside node_modules. So the source
// and the Astro site are bundled into a folder named by the source's hash, and packed with it.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { versionFault } from './node-version.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const compiled = join(root, '.compiled');

/** With all that they import. Loading their hundreds of files would take a third of a short command. */
const BUNDLED = new Set([
  ...['zod', 'diff', 'commander', 'stubborn-utils', 'yaml'],
  ...['unified', 'remark-gfm', 'remark-mdx', 'remark-stringify'],
]);

/** @param {string} folder @returns {string[]} */
function filesBelow(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesBelow(`${folder}/${entry.name}`) : `${folder}/${entry.name}`,
  );
}

function fingerprint() {
  const hash = createHash('sha1');
  for (const file of [
    'package.json',
    'astro.config.mjs',
    ...['public', 'src'].flatMap(filesBelow).sort(),
  ]) {
    hash.update(file).update(readFileSync(join(root, file)));
  }
  return hash.digest('hex').slice(0, 16);
}

/**
 * A folder as a bundle may name it: in a `file:` address, or as a path with forward slashes.
 * @param {string} folder
 */
function spellingsOf(folder) {
  return [pathToFileURL(folder).pathname, folder.replaceAll(sep, '/')];
}

/**
 * `rename` and `remove`, which outlast a virus scanner. Their source is compiled by then.
 * @param {string} draft
 * @returns {Promise<typeof import('../src/util/files.ts')>}
 */
function fileFunctions(draft) {
  return import(pathToFileURL(join(draft, 'files.js')).href);
}

/**
 * Bundles the site into `site` in the draft, with the code that was just compiled there.
 * @param {string} draft
 */
async function bundleSite(draft) {
  const work = join(draft, 'work');
  // Astro changes its process's folder and environment, and holds much memory, so it gets its own.
  const script = 'import(process.argv[1]).then(({ bundleSite }) => bundleSite(process.argv[2]))';
  execFileSync(
    process.execPath,
    ['-e', script, pathToFileURL(join(draft, 'astro.js')).href, work],
    {
      // Astro would copy variables such as `_` and `PROD` into the bundle.
      env: { PATH: process.env.PATH, HOME: process.env.HOME },
      stdio: ['ignore', process.stderr, process.stderr],
    },
  );
  // The bundle is packed into archives that others read, so it must not name this machine's folders.
  const packages = dirname(realpathSync(join(work, 'node_modules')));
  for (const file of filesBelow(relative(root, join(work, 'dist/server')))) {
    let code = readFileSync(join(root, file), 'utf8');
    for (const folder of spellingsOf(work)) code = code.replaceAll(`${folder}/`, '/');
    for (const folder of spellingsOf(packages))
      code = code.replaceAll(`${folder}/node_modules/`, '/node_modules/');
    writeFileSync(join(root, file), code);
  }
  const { remove, rename } = await fileFunctions(draft);
  rename(join(work, 'dist'), join(draft, 'site'));
  remove(work);
}

/** @param {string} name */
async function compile(name) {
  const { build } = await import('rolldown');
  const draft = join(compiled, `.${name}-${String(process.pid)}`);
  await build({
    cwd: root,
    input: {
      cli: 'src/cli/main.ts',
      worker: 'src/pipeline/workers/jobs.ts',
      astro: 'src/pipeline/build/astro.ts',
      files: 'src/util/files.ts',
    },
    platform: 'node',
    external: (id, importer) =>
      importer?.startsWith(join(root, 'src', sep)) &&
      !id.startsWith('.') &&
      !isAbsolute(id) &&
      !BUNDLED.has(id),
    output: { dir: draft },
  });
  // The browser's scripts that lie outside the Astro site. Each is one file.
  for (const script of [
    'review/page',
    'lock/form',
    'lock/reader',
    'lock/worker',
    'scripts/thread',
  ]) {
    await build({
      cwd: root,
      input: `src/site/${script}.ts`,
      platform: 'browser',
      output: { file: join(draft, `${script}.js`), format: 'iife', minify: true },
    });
  }
  await bundleSite(draft);
  const { remove, rename } = await fileFunctions(draft);
  try {
    rename(draft, join(compiled, name));
  } catch (error) {
    // Another process may have compiled the same source first.
    if (!existsSync(join(compiled, name))) throw error;
    remove(draft);
  }
  for (const other of readdirSync(compiled)) {
    if (!other.includes(name)) remove(join(compiled, other));
  }
}

/** The name of the compiled code that a package came with. A checkout has none: its source changes. */
function shippedName() {
  const isCheckout = existsSync(join(root, 'tsconfig.json'));
  if (isCheckout || !existsSync(compiled)) return undefined;
  return readdirSync(compiled).find((name) => !name.startsWith('.'));
}

/** The address of the command line's entry. A checkout is compiled first if its source has changed. */
export async function compiledEntry() {
  // Some commands need no native package, and a hook that refused would lose its session.
  const fault = versionFault(process.versions.node);
  if (fault) console.error(`Warning: ${fault}`);
  const name = shippedName() ?? fingerprint();
  const entry = join(compiled, name, 'cli.js');
  try {
    if (!existsSync(entry)) await compile(name);
  } catch (error) {
    if (!fault) throw error;
    console.error('Error: Stemma cannot be compiled with this version of Node.');
    process.exit(1);
  }
  return pathToFileURL(entry).href;
}
