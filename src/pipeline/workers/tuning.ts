import { setFlagsFromString } from 'node:v8';

// V8's defaults suit a server that runs for days. In a build of seconds, optimising code and
// collecting garbage take too much of the time. These flags make workers do less of both.
const FLAGS = ['--no-turbo-inlining', '--initial-old-space-size=160'];

/** V8 adds and drops flags, so a version of Node that is not listed keeps its defaults. */
const BY_VERSION = new Map([
  ['20', [...FLAGS, '--interrupt-budget=600000']],
  ['22', FLAGS],
  ['24', FLAGS],
]);

const flagsOfThisVersion = () => BY_VERSION.get(process.versions.node.split('.')[0] ?? '');

export function tuneForBuild(): void {
  for (const flag of flagsOfThisVersion() ?? []) setFlagsFromString(flag);
}

const MANY_SESSIONS = 2000;

/** V8 lets the heap grow to four times what is in use, which for a large archive is gigabytes. */
export function tuneForArchive(sessions: number): void {
  if (sessions > MANY_SESSIONS && flagsOfThisVersion())
    setFlagsFromString('--heap-growing-percent=30');
}
