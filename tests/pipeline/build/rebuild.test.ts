// STEMMA_REBUILD=STEPS:SEED, such as 40:tuesday, follows the usual steps with that many random ones.
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Random } from '../../../scripts/bench/prose.ts';
import { CHANGES, ChangingArchive } from '../../support/changes.ts';
import { writeFiles } from '../../support/ingest.ts';
import { Session, writeSource } from '../../support/sessions.ts';
import { build, readTree, scratch } from '../../support/stemma.ts';

const [moreSteps = '0', seed = 'stemma'] = process.env.STEMMA_REBUILD?.split(':') ?? [];
const random = new Random(seed);

/** These make every page anew, so a change that shares their step is not put to the test. */
const RESTYLING = ['change the config', 'change the base path', 'upgrade'];
const SWEEPING = [...RESTYLING, 'delete the output', 'delete the cache'];
const LOCAL = Object.keys(CHANGES).filter((kind) => !SWEEPING.includes(kind));

/** These leave a cold build as it was, so it need not be made again. */
const LOSSES = ['delete the output', 'damage the output', 'delete the cache', 'damage the cache'];

const USUAL_STEPS = [
  [
    'withdraw a message',
    'withdraw a session',
    'add a session',
    'grow a session',
    'add a fork',
    'add a missing parent',
    'edit a note',
    'edit the curation',
    'damage the output',
  ],
  ['copy every file', 'withdraw a message', 'add a fork', 'edit a note'],
  ['damage the cache', 'delete the output'],
  ['delete the cache'],
  ['change the config', 'change the base path'],
  ['upgrade'],
];

function randomStep() {
  if (random.next() < 0.3) return [random.pick(SWEEPING)];
  return random.times(1, 4, () => random.pick(LOCAL));
}

async function siteOf(archive, root, ...flags) {
  await archive.run('build', '--root', root, '--base', archive.base, ...flags);
  return readTree(join(root, 'dist'));
}

/** A new root with all that is not generated. */
function durableCopy(root) {
  const copy = scratch();
  const kept = ['content/transcripts', 'content/notes', 'content/curation.yaml'];
  for (const path of [...kept, 'stemma.config.json'])
    if (existsSync(join(root, path)))
      cpSync(join(root, path), join(copy, path), { recursive: true });
  return copy;
}

/** Each file that differs, with the place where it starts to. */
function differences(got, wanted) {
  return Object.keys({ ...got, ...wanted })
    .filter((file) => got[file] !== wanted[file])
    .map((file) => {
      if (!(file in got && file in wanted)) return `${file}: ${file in got ? 'extra' : 'missing'}`;
      let at = 0;
      while (got[file][at] === wanted[file][at]) at += 1;
      const around = (text) => JSON.stringify(text.slice(Math.max(0, at - 40), at + 60));
      return `${file}: ${around(got[file])} for ${around(wanted[file])}`;
    });
}

const steps = [...USUAL_STEPS, ...Array.from({ length: Number(moreSteps) }, randomStep)];

test(
  'a rebuild gives the same site as a cold build',
  { timeout: steps.length * 60_000 },
  async () => {
    const archive = new ChangingArchive(random);
    const { root, source, bystander } = archive;
    const ofBystander = (site) =>
      Object.fromEntries(Object.entries(site).filter(([file]) => file.includes(bystander.id)));
    // So small that even this archive has settled shards.
    writeFiles({ 'stemma.config.json': '{ "search": { "splitAboveMegabytes": 0.001 } }' }, root);
    archive.save();
    let before = await siteOf(archive, root, '--source', source);
    expect(Object.keys(ofBystander(before))).toContain(`sessions/${bystander.id}/index.html`);

    let cold;
    for (const [at, kinds] of steps.entries()) {
      const step = `seed ${seed}, step ${at + 1} (${kinds.join(', ')})`;
      archive.touched.clear();
      for (const kind of kinds) await CHANGES[kind](archive);
      archive.save();
      const rebuilt = await siteOf(archive, root, '--source', source);
      if (!kinds.every((kind) => LOSSES.includes(kind)))
        cold = await siteOf(archive, durableCopy(root), '--no-ingest');

      expect.soft(differences(rebuilt, cold), step).toEqual([]);
      const published = JSON.parse(rebuilt['sessions.json']).sessions.map(({ id }) => id);
      expect(published.sort(), step).toEqual(
        [bystander, ...archive.sessions].map(({ id }) => id).sort(),
      );
      if (archive.release) expect(rebuilt['index.html'], step).toContain(archive.release);
      if (!kinds.some((kind) => RESTYLING.includes(kind)))
        expect.soft(differences(ofBystander(rebuilt), ofBystander(before)), step).toEqual([]);
      before = rebuilt;
    }
  },
);

test("a page is made again when a record changes and the session's summary does not", async () => {
  let site;
  for (const output of ['forty pears', 'sixty plums']) {
    const session = new Session('orchard');
    session.user('Count the fruit');
    session.tool('Bash', { command: 'count' }, output);
    session.assistant('Counted.');
    site = await build(['--source', writeSource([session])], site?.root);
    expect(site.read(`/sessions/${session.id}/`)).toContain(output);
  }
});
