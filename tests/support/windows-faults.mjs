// Loaded into a run with --import. Below FAULT_ROOT, the disk and Node fail as they can on Windows.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { basename, dirname, join } from 'node:path';
import process from 'node:process';

const { FAULT_ROOT } = process.env;

function replace(owner, name, faulty) {
  const real = owner[name];
  owner[name] = (path, ...rest) =>
    String(path).startsWith(FAULT_ROOT) ? faulty(real, path, ...rest) : real(path, ...rest);
}

// At a path that is not ASCII, these report success and do nothing.
for (const name of ['rmSync', 'cpSync']) replace(fs, name, () => undefined);

// A virus scanner holds each file through the first two attempts.
for (const [name, code] of [
  ['renameSync', 'EPERM'],
  ['unlinkSync', 'EBUSY'],
  ['rmdirSync', 'ENOTEMPTY'],
]) {
  let attempts = 0;
  replace(fs, name, (real, path, ...rest) => {
    if (++attempts % 3 !== 0) throw Object.assign(new Error(`${code}: ${path}`), { code, path });
    return real(path, ...rest);
  });
}

// A name is found in any case.
const exists = fs.existsSync;
function asSpelled(path) {
  if (exists(path)) return path;
  const [above, name] = [asSpelled(dirname(path)), basename(path)];
  const names = exists(above) && fs.statSync(above).isDirectory() ? fs.readdirSync(above) : [];
  return join(above, names.find((one) => one.toLowerCase() === name.toLowerCase()) ?? name);
}
replace(fs, 'existsSync', (real, path) => real(asSpelled(String(path))));
replace(fs.realpathSync, 'native', (real, path) => real(asSpelled(String(path))));

syncBuiltinESMExports();
