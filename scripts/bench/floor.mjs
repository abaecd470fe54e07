// The least that any converter does: it reads each line of the given folders' files, and parses it.
import { createReadStream, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** Reading a file whole is quicker, but a string holds little more than this. */
const LONGEST_STRING = 500e6;

/** @param {string} line */
function parse(line) {
  try {
    JSON.parse(line);
  } catch {
    // A damaged line has cost its time too.
  }
}

for (const folder of process.argv.slice(2)) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  for (const name of names.filter((path) => path.endsWith('.jsonl'))) {
    const file = join(folder, name);
    if (statSync(file).size < LONGEST_STRING) readFileSync(file, 'utf8').split('\n').forEach(parse);
    else createInterface(createReadStream(file)).on('line', parse);
  }
}
