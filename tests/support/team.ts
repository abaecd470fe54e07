// Two people with a clone each of one bare repository. The pipeline runs in this process.
import { join } from 'node:path';
import { withdrawTarget } from '../../src/pipeline/remove/remove.ts';
import { Decider } from '../../src/pipeline/review/decide.ts';
import { Pending } from '../../src/pipeline/review/pending.ts';
import { sync } from '../../src/pipeline/sync/sync.ts';
import { readText } from '../../src/util/files.ts';
import { clone, commit, git } from './git.ts';
import { openRoot, writeFiles } from './ingest.ts';
import { writeSource } from './sessions.ts';
import { checkout, readTree, scratch } from './stemma.ts';

export const textIn = (folder) => JSON.stringify(readTree(folder));

export async function reviewOf(root) {
  const { run } = await openRoot(root);
  const pending = await Pending.read(run);
  let decider;
  const decide = async (...steps) => {
    decider ??= await Decider.open(run, pending);
    for (const step of steps) await decider.carryOut(step);
    return pending.list();
  };
  return { ...pending.list(), decide };
}

function member(origin, name) {
  const root = clone(origin);
  git(root, 'config', 'user.name', name);
  git(root, 'config', 'user.email', 'test@example.org');
  const source = scratch();
  return {
    root,
    source,
    stored: () => textIn(join(root, 'content')),
    remove: async (target) => withdrawTarget((await openRoot(root)).run, target, false),
    async sync(sessions = [], options = {}) {
      const sources = sessions.length > 0 ? [writeSource(sessions, source)] : [];
      const steps = [];
      const hooks = { onIngest: () => undefined, onStep: (...step) => steps.push(step.join(' ')) };
      await sync((await openRoot(root)).run, { sources, yes: true, ...hooks, ...options });
      return steps;
    },
  };
}

export function team() {
  const template = (name) => readText(join(checkout, 'src/pipeline/init/templates', name));
  const first = writeFiles({ '.gitattributes': template('gitattributes'), 'README.md': 'Ours\n' });
  git(first, 'init', '--initial-branch=main');
  commit(first);
  const origin = scratch();
  git(origin, 'clone', '--bare', first, '.');
  return {
    origin,
    ana: member(origin, 'Ana'),
    ben: member(origin, 'Ben'),
    /** All that was ever pushed. */
    history: () => git(origin, 'log', '--all', '--patch', '-m'),
  };
}
