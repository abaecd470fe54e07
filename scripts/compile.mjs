// Node 20 cannot run TypeScript, and later versions refuse to inside node_modules. So the source
// is bundled once, into a folder named for its contents, which can never be stale.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const compiled = join(root, '.compiled');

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

/** @param {string} name */
async function bundle(name) {
  const { build } = await import('rolldown');
  const draft = join(compiled, `.${name}-${String(process.pid)}`);
  await build({
    input: {
      cli: join(root, 'src/cli/main.ts'),
      worker: join(root, 'src/pipeline/workers/jobs.ts'),
    },
    platform: 'node',
    external: (id) => !id.startsWith('.') && !isAbsolute(id),
    output: { dir: draft },
  });
  try {
    renameSync(draft, join(compiled, name));
  } catch (error) {
    // Another process may have compiled the same source first.
    if (!existsSync(join(compiled, name))) throw error;
    rmSync(draft, { recursive: true });
  }
  for (const other of readdirSync(compiled)) {
    if (!other.includes(name)) rmSync(join(compiled, other), { recursive: true, force: true });
  }
}

/** The address of the command line's entry, compiled first if the source has changed. */
export async function compiledEntry() {
  const name = fingerprint();
  const entry = join(compiled, name, 'cli.js');
  if (!existsSync(entry)) await bundle(name);
  return pathToFileURL(entry).href;
}
