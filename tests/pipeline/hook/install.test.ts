import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { hookEntry } from '../../../src/pipeline/hook/entry.ts';
import { installHook, uninstallHook } from '../../../src/pipeline/hook/install.ts';
import { fingerprintOf } from '../../../src/util/files.ts';
import { quotePath } from '../../../src/util/paths.ts';
import { writeFiles } from '../../support/ingest.ts';
import { scratch, succeed } from '../../support/stemma.ts';

afterEach(() => vi.unstubAllEnvs());

const root = join(scratch(), "Ana's archive");
const ours = hookEntry(root, undefined);
const shell = (command) => ({ type: 'command', command });
const ending = (...hooks) => ({ hooks: { SessionEnd: [{ hooks }] } });

/** Points the installer at a scratch folder, whose settings hold `text`. */
function settingsOf(text) {
  const folder = writeFiles(text === undefined ? {} : { 'settings.json': text });
  vi.stubEnv('CLAUDE_CONFIG_DIR', folder);
  const path = join(folder, 'settings.json');
  return { folder, path, read: () => readFileSync(path, 'utf8') };
}

test('the command installs into ~/.claude, and uninstalls once the archive is broken', async () => {
  const [HOME, archive] = [scratch(), writeFiles({ 'content/notes/a.md': '' })];
  const hook = (...flags) =>
    succeed(['hook', '--root', archive, ...flags], { env: { HOME, CLAUDE_CONFIG_DIR: '' } });
  const read = () => JSON.parse(readFileSync(join(HOME, '.claude/settings.json'), 'utf8'));
  expect((await hook('--install', '--author', 'Ana')).stdout).toContain('Installed the hook');
  expect(read().hooks.SessionEnd[0].hooks[0].args.slice(1)).toEqual([
    'hook',
    '--root',
    archive,
    '--author',
    'Ana',
  ]);
  writeFiles({ 'stemma.config.json': '{' }, archive);
  expect((await hook('--uninstall')).stdout).toContain('Removed the hook');
  expect(read()).toEqual({});
});

const others = [
  shell('say goodbye'),
  hookEntry(`${root}-2`, undefined),
  shell(`stemma hook --root ${quotePath(root)} && git push`),
];

test.for([
  ['no hooks', '{\n    "allow": ["a", "b"],\n    "big": 12345678901234567890\n}\n'],
  ['a mark, tabs and CRLF', '\ufeff{\r\n\t"model": "opus"\r\n}\r\n'],
  ['another event', `${JSON.stringify({ hooks: { Stop: [{ hooks: others }] } }, null, 2)}\n`],
  ['other hooks', JSON.stringify(ending(...others), null, 2)],
])('settings with %s are the same, to the byte, after installing and uninstalling', ([, text]) => {
  const { path, read } = settingsOf(text);
  expect(uninstallHook(root).isChanged).toBe(false);
  expect(installHook(root, undefined)).toMatchObject({ path, hadHook: false, isChanged: true });
  expect(JSON.parse(read().trim()).hooks.SessionEnd.at(-1)).toEqual({ hooks: [ours] });

  const written = fingerprintOf(path);
  expect(installHook(root, undefined).isChanged).toBe(false);
  expect(fingerprintOf(path)).toBe(written);
  uninstallHook(root);
  expect(read()).toBe(text);
});

test('earlier hooks for this archive become one, in the place of the first', () => {
  const quoted = `/old/node '/old place/stemma.mjs' hook --root ${quotePath(root)} --author 'A; B'`;
  const { read } = settingsOf(
    JSON.stringify(ending(shell(quoted), ...others, hookEntry(root, 'Ben'))),
  );
  expect(installHook(root, undefined)).toMatchObject({ hadHook: true, isChanged: true });
  expect(JSON.parse(read())).toEqual(ending(ours, ...others));
  uninstallHook(root);
  expect(JSON.parse(read())).toEqual(ending(...others));
});

test('a link stays a link, even to a file that is not there yet, and the mode stays', () => {
  const { path, read } = settingsOf();
  const target = join(scratch(), 'claude.json');
  symlinkSync(target, path);
  installHook(root, undefined);
  expect(statSync(target).mode & 0o777).toBe(0o600);
  chmodSync(target, 0o664);
  installHook(root, 'Ana');
  expect(JSON.parse(read())).toEqual(ending(hookEntry(root, 'Ana')));
  expect([lstatSync(path).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o664]);
});

test.for([
  ['{"model": "opus",}', 'is not valid JSON'],
  ['// mine\n{}', 'is not valid JSON'],
  ['{"hooks": {}, "hooks": {}}', 'repeats the key "hooks"'],
  ['[]', 'not a JSON object'],
  ['{"hooks": []}', '"hooks" is not an object'],
  ['{"hooks": {"SessionEnd": {}}}', '"hooks.SessionEnd" is not a list'],
])('%j is refused, and left as it is', ([text, fault]) => {
  const { folder, read } = settingsOf(text);
  expect(() => installHook(root, undefined)).toThrow(fault);
  expect(() => uninstallHook(root)).toThrow(fault);
  expect([read(), readdirSync(folder)]).toEqual([text, ['settings.json']]);
});
