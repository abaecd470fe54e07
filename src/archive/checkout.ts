// What one session says of its git checkout: as recorded at ingest, or else as git printed it.
import type { Run } from '../model/actions.ts';
import { isRemoteName, remoteName, type Checkout } from '../model/checkout.ts';
import type { StoredRecord } from '../model/records.ts';
import type { Transcript } from '../model/transcript.ts';
import { itemsOf } from '../transcript/transcript.ts';
import { distinct } from '../util/collections.ts';
import { asString } from '../util/json.ts';
import { isAtOrBelow, normalisePath } from '../util/paths.ts';
import type { Work } from './work.ts';

export interface CheckoutFacts {
  /** The git root of the session's directory, and its remote, where they are known. */
  checkout: Checkout | null;
  /** For a worktree, the checkout that it was added to. */
  mainCheckout: string | null;
  /** The remote that git printed in the session's directory. Another session may know the root. */
  printedRemote: string | null;
}

function recordedIn(records: StoredRecord[], directory: string): CheckoutFacts | undefined {
  const found = records.flatMap(({ checkout }) => {
    // The store comes through git, so these may be of any type.
    const [root, remote = '', main] = [checkout?.root, checkout?.remote, checkout?.main].map(
      asString,
    );
    if (!root || !isAtOrBelow(normalisePath(root), directory)) return [];
    return {
      checkout: { root: normalisePath(root), remote: isRemoteName(remote) ? remote : null },
      mainCheckout: main ? normalisePath(main) : null,
      printedRemote: null,
    };
  });
  return found.sort((a, b) => b.checkout.root.length - a.checkout.root.length)[0];
}

const MOVES = /(?:\b(?:cd|pushd|Set-Location)\b| -C | --git-dir=)[ \t]*["']?([^\s;&|"']*)/g;

/** The git commands that ran in a directory. Any that went elsewhere may speak of another repository. */
function gitRunsIn({ main, records }: Transcript, directory: string): Run[] {
  const isHere = (path = '') => normalisePath(path) === directory;
  return itemsOf(main).flatMap((item) => {
    if (item.kind !== 'call' || item.action.kind !== 'run') return [];
    const { command = '' } = item.action;
    if (!command.includes('git ') || !isHere(records[item.line]?.cwd)) return [];
    return [...command.matchAll(MOVES)].every(([, to]) => isHere(to)) ? item.action : [];
  });
}

const PUSHES_TO_ORIGIN = /\bgit push(?: +-[\w=-]+)* *(?:origin(?![\w-])|2>|[;&|\n]|$)/;

/** A pull request's address is no evidence, since sessions open them on other repositories too. */
function remoteIn(runs: Run[]): string | null {
  const addresses = runs.flatMap(({ command = '', printed }) => [
    ...(command.includes('git remote') ? printed.matchAll(/^origin\t(\S+) \(fetch\)$/gm) : []),
    ...(PUSHES_TO_ORIGIN.test(command) ? printed.matchAll(/^To (\S+)$/gm) : []),
  ]);
  const [remote = null, other] = distinct(addresses.map(([, address = '']) => remoteName(address)));
  return other === undefined ? remote : null;
}

/** Git prints these paths from the root, wherever it is run. */
const PATH_FROM_ROOT = /^(?:diff --git a\/(\S+)| create mode \d+ (\S+)$| (\S+) +\| +\d+ [+-]+$)/gm;

/** The root is where a path that git printed must start, to be a file that the session touched. */
function rootIn(runs: Run[], files: Work['files'], directory: string): string | undefined {
  const printed = new Set(
    runs
      .filter(({ command }) => !command?.includes('--relative'))
      .flatMap((run) => [...run.printed.matchAll(PATH_FROM_ROOT)])
      .map((match) => match[1] ?? match[2] ?? match[3]),
  );
  if (printed.size === 0) return undefined;
  // The highest first, since a name such as README.md may also fit a folder further down.
  return Array.from(`${directory}/`.matchAll(/(?<=[^~])\//g), ({ index }) =>
    directory.slice(0, index),
  ).find((root) =>
    files.some(({ path }) => isAtOrBelow(root, path) && printed.has(path.slice(root.length + 1))),
  );
}

export function checkoutOf(
  transcript: Transcript,
  stored: StoredRecord[],
  { files }: Work,
  directory: string | null,
): CheckoutFacts {
  if (directory === null) return { checkout: null, mainCheckout: null, printedRemote: null };
  const recorded = recordedIn(stored, directory);
  if (recorded) return recorded;
  const runs = gitRunsIn(transcript, directory);
  const [root, remote] = [rootIn(runs, files, directory), remoteIn(runs)];
  return { checkout: root ? { root, remote } : null, mainCheckout: null, printedRemote: remote };
}
