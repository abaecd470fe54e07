import { setFlagsFromString } from 'node:v8';

// V8's defaults suit a server that runs for days. In a build of seconds, optimising and collecting
// took a third of the time. These only move its thresholds, for the threads that start afterwards.
const FLAGS = [
  '--no-turbo-inlining',
  '--min-semi-space-size=32',
  '--max-semi-space-size=32',
  '--initial-old-space-size=160',
  '--heap-growing-percent=60',
];

/** Flags come and go, so a version of Node that is not listed is left as it is. */
const BY_VERSION = new Map([
  ['20', [...FLAGS, '--interrupt-budget=600000']],
  ['22', FLAGS],
  ['24', FLAGS],
]);

export function tuneForBuild(): void {
  const [major = ''] = process.versions.node.split('.');
  for (const flag of BY_VERSION.get(major) ?? []) setFlagsFromString(flag);
}
