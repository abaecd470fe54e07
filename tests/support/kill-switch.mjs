// Loaded into a run with --import. It logs each change to the disk below KILL_ROOT, and at change
// number KILL_AT it sends itself SIGKILL, leaving half of a file that was being written.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import process from 'node:process';

const { KILL_ROOT, KILL_AT, KILL_LOG } = process.env;
const log = fs.openSync(KILL_LOG, 'a');
let changes = 0;

for (const name of [
  'writeFileSync',
  'renameSync',
  'unlinkSync',
  'rmdirSync',
  'linkSync',
  'copyFileSync',
]) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    if (String(path).startsWith(KILL_ROOT)) {
      fs.writeSync(log, `${name} ${String(path).slice(KILL_ROOT.length)}\n`);
      if (changes++ === Number(KILL_AT)) {
        if (name === 'writeFileSync') real(path, rest[0].slice(0, rest[0].length / 2));
        process.kill(process.pid, 'SIGKILL');
      }
    }
    return real(path, ...rest);
  };
}
syncBuiltinESMExports();
