import { spawnSync } from 'node:child_process';
import { lstatSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { z } from 'zod';
import { CONFIG_FILE } from '../../config/load.ts';
import { configSchema } from '../../config/schema.ts';
import { StemmaError } from '../../util/errors.ts';
import { entriesOf, readText, remove, writeAtomically } from '../../util/files.ts';
import { packageRoot } from '../../util/package.ts';
import { newSalt, SALT_FILE } from '../lock/passphrase.ts';
import type { Run } from '../run.ts';

function template(name: string): string {
  return readText(join(packageRoot, 'src', 'pipeline', 'init', 'templates', name));
}

function jsonSchema(): string {
  const schema = z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' });
  return `${JSON.stringify(schema, null, 2)}\n`;
}

/** The registry's `stemma` is another project, so an archive carries the very Stemma that made it. */
function packedStemma(): Uint8Array {
  const folder = mkdtempSync(join(tmpdir(), 'stemma-pack-'));
  try {
    // On Windows only a shell can start npm, so the folder's name stays out of the command.
    const npm = spawnSync('npm pack --ignore-scripts --offline --no-update-notifier --silent', {
      cwd: packageRoot,
      shell: true,
      env: { ...process.env, npm_config_pack_destination: folder },
    });
    const [packed] = entriesOf(folder);
    if (npm.status === 0 && packed) return readFileSync(join(folder, packed.name));
    throw new StemmaError('npm could not pack the copy of Stemma that the archive is built with.', {
      hint: `Check that \`npm pack --dry-run\` works in ${packageRoot}, and run the command again.`,
    });
  } finally {
    remove(folder);
  }
}

const WORKFLOW = '.github/workflows/publish.yml';

const FILES = new Map<string, () => string | Uint8Array>([
  [CONFIG_FILE, () => template('config.json')],
  ['stemma.schema.json', jsonSchema],
  ['.gitignore', () => template('gitignore')],
  ['.gitattributes', () => template('gitattributes')],
  ['content/notes/welcome.md', () => template('welcome.md')],
  [WORKFLOW, () => template('publish.yml')],
  ['package.json', () => template('package.template.json')],
  ['vendor/stemma.tgz', packedStemma],
]);

/** A folder that was in use may have these already, without what an archive needs of them. */
function warnOfMissingRules({ workspace, reporter }: Run): void {
  for (const name of ['gitignore', 'gitattributes']) {
    const present = readText(join(workspace.root, `.${name}`)).split(/\r?\n/);
    const missing = template(name)
      .split(/\r?\n/)
      .filter((line) => /^[^#]/.test(line) && !present.includes(line));
    if (missing.length > 0) reporter.warn(`Add these lines to .${name}:\n${missing.join('\n')}`);
  }
}

/** An archive that was in use keeps its other settings, and its own workflow. */
function turnLockOn({ workspace, reporter }: Run): void {
  const path = join(workspace.root, CONFIG_FILE);
  const text = readText(path);
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  if (!workspace.config.lock)
    writeAtomically(path, applyEdits(text, modify(text, ['lock'], true, { formattingOptions })));
  if (!readText(join(workspace.root, WORKFLOW)).includes('STEMMA_PASSPHRASE'))
    reporter.warn(
      `${WORKFLOW} does not read the passphrase. Delete it, and run this again for one that does.`,
    );
}

/** Writes those of an archive's files that are missing, and tells for each whether it did. */
export function init(run: Run, isLocked = false): Map<string, boolean> {
  const files = isLocked ? new Map([...FILES, [SALT_FILE, newSalt]]) : FILES;
  const { root } = run.workspace;
  const missing = new Map(
    [...files]
      .filter(([file]) => !lstatSync(join(root, file), { throwIfNoEntry: false }))
      .map(([file, make]) => [file, make()]),
  );
  for (const [file, contents] of missing) writeAtomically(join(root, file), contents);
  if (isLocked) turnLockOn(run);
  warnOfMissingRules(run);
  return new Map([...files.keys()].map((file) => [file, missing.has(file)]));
}
