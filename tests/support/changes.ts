// An invented archive, and every kind of change that can come between two of its builds.
import { execFile } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { filesBelow, remove, writeAtomically, writeFile } from '../../src/util/files.ts';
import { write } from './artefacts.ts';
import { sdkFork } from './family.ts';
import { Session, writeSource } from './sessions.ts';
import { checkout, readTree, scratch, succeed } from './stemma.ts';

const PACKAGE = ['package.json', 'astro.config.mjs', 'public', 'scripts', 'src'];

export class ChangingArchive {
  root = scratch();
  source = scratch();
  /** The copy of Stemma that builds it. */
  home = checkout;
  /** What the last upgrade put in every page. */
  release;
  base = '/';
  sessions = [];
  /** Parents of forks, which the source has yet to get. */
  missing = [];
  /** No change touches it, so its pages must keep their bytes. */
  bystander = new Session('bystander', { cwd: '/home/ana/elsewhere' });
  /** By a note's name, the session that it cites. */
  notes = new Map();
  curation = {};
  serial = 0;
  /** Since the last build. */
  touched = new Set();

  constructor(random) {
    this.random = random;
    this.bystander.turn('Is the gate shut?', 'It is shut.');
    write(this.bystander, '/home/ana/elsewhere/gate.md', '# Gate\n');
    for (let made = 0; made < 8; made += 1) CHANGES['add a session'](this);
    CHANGES['add a fork'](this);
    CHANGES['add an orphan'](this);
    CHANGES['edit a note'](this);
    CHANGES['edit the curation'](this);
  }

  /** One that is not to be made anew already, which would hide a change that went unnoticed. */
  any() {
    const fresh = this.sessions.filter((session) => !this.touched.has(session));
    const session = this.random.pick(fresh.length > 0 ? fresh : this.sessions);
    this.touched.add(session);
    return session;
  }

  newSession() {
    const cwd = `/home/ana/${this.random.pick(['shop', 'shop/api', 'kiln'])}`;
    const start = new Date(Date.UTC(2026, 2, this.random.between(1, 60))).toISOString();
    return this.grown(new Session(`session ${(this.serial += 1)}`, { cwd, start }));
  }

  forkOf(parent) {
    const name = `fork ${(this.serial += 1)}`;
    return this.grown(this.random.next() < 0.5 ? parent.fork(name) : sdkFork(parent, name));
  }

  grown(session) {
    this.touched.add(session);
    const word = `glaze${(this.serial += 1)}`;
    session.user(`Write up ${word}.`);
    const path = `${session.envelope.cwd}/${this.random.pick(['plan.md', 'log.md', 'fire.ts'])}`;
    write(session, path, `# ${word}\n`);
    session.assistant(`The **${word}** is written up.`);
    return session;
  }

  /** Writes the sessions that differ from their files. */
  save() {
    const files = filesBelow(this.source);
    const isSaved = ({ id, jsonl }) =>
      files.includes(`${id}.jsonl`) &&
      readFileSync(join(this.source, `${id}.jsonl`), 'utf8') === jsonl;
    writeSource(
      [this.bystander, ...this.sessions].filter((session) => !isSaved(session)),
      this.source,
    );
  }

  run(...args) {
    if (this.home === checkout) return succeed(args);
    const env = { PATH: process.env.PATH, HOME: scratch(), CLAUDE_CONFIG_DIR: scratch() };
    const entry = join(this.home, 'scripts/stemma.mjs');
    return promisify(execFile)(process.execPath, [entry, ...args], { cwd: scratch(), env });
  }
}

/** As a teammate's withdrawal arrives through git: the store changes under a site that stands. */
async function withdraw(archive, target) {
  const { root, source } = archive;
  const teammate = scratch();
  const [ours, theirs] = [root, teammate].map((folder) => join(folder, 'content/transcripts'));
  archive.save();
  await archive.run('ingest', '--root', root, '--source', source);
  cpSync(ours, theirs, { recursive: true });
  await archive.run('remove', target, '--root', teammate);
  const [before, after] = [readTree(ours), readTree(theirs)];
  for (const file of Object.keys({ ...before, ...after })) {
    if (!(file in after)) remove(join(ours, file));
    else if (before[file] !== after[file]) cpSync(join(theirs, file), join(ours, file));
  }
}

export const CHANGES = {
  'add a session': (archive) => archive.sessions.push(archive.newSession()),
  'grow a session': (archive) => archive.grown(archive.any()),
  'add a fork': (archive) => archive.sessions.push(archive.forkOf(archive.any())),
  'add an orphan': (archive) => {
    const parent = archive.newSession();
    archive.missing.push(parent);
    archive.sessions.push(archive.forkOf(parent));
  },
  'add a missing parent': (archive) => archive.sessions.push(...archive.missing.splice(0, 1)),
  'edit a note': (archive) => {
    const session = archive.any();
    const name = archive.random.pick(['firing.md', 'cones.mdx']);
    const { uuid } = session.records.findLast(({ type }) => type === 'assistant');
    archive.notes.set(name, session.id);
    writeFile(
      join(archive.root, 'content/notes', name),
      `# Note ${(archive.serial += 1)}\n\nSee [[session:${session.id}]].\n\n![[session:${session.id}#${uuid}]]\n`,
    );
  },
  'edit the curation': (archive) => {
    const title = `Title ${(archive.serial += 1)}`;
    const featured = archive.random.next() < 0.5;
    archive.curation[archive.any().id] = { title, tags: [`tag${archive.serial % 3}`], featured };
    writeFile(join(archive.root, 'content/curation.yaml'), JSON.stringify(archive.curation));
  },
  'withdraw a message': (archive) => {
    const session = archive.any();
    // Between two new turns, so that no note cites it.
    const uuid = archive.grown(session).leaf;
    archive.grown(session);
    return withdraw(archive, `${session.id}#${uuid}`);
  },
  'withdraw a session': (archive) => {
    const cited = [...archive.notes.values(), ...Object.keys(archive.curation)];
    const free = archive.sessions.filter(({ id }) => !cited.includes(id));
    const session = archive.random.pick(free) ?? archive.newSession();
    writeSource([session], archive.source);
    archive.sessions = archive.sessions.filter((other) => other !== session);
    return withdraw(archive, session.id);
  },
  'withdraw a message here': async (archive) => {
    const { root, source } = archive;
    const session = archive.any();
    const uuid = archive.grown(session).leaf;
    archive.grown(session);
    archive.save();
    await archive.run('build', '--root', root, '--source', source, '--base', archive.base);
    await archive.run('remove', `${session.id}#${uuid}`, '--root', root);
  },
  'change the config': ({ root, random }) => {
    const options = [
      { title: 'Pottery' },
      { search: { toolOutput: true } },
      { artefacts: { extensions: ['*'] } },
      { directories: { Shop: ['~/shop'] } },
      { redact: { words: [`glaze${random.between(1, 20)}`] } },
      { budgets: { toolCalls: 1 } },
    ];
    const config = Object.assign({}, ...random.times(1, 4, () => random.pick(options)));
    writeFile(join(root, 'stemma.config.json'), JSON.stringify(config));
  },
  'change the base path': (archive) => (archive.base = `/team${(archive.serial += 1)}/`),
  upgrade: (archive) => {
    archive.home = scratch();
    for (const name of PACKAGE)
      cpSync(join(checkout, name), join(archive.home, name), { recursive: true });
    symlinkSync(join(checkout, 'node_modules'), join(archive.home, 'node_modules'), 'junction');
    // Every page shows the change, so none from before may be reused.
    const layout = join(archive.home, 'src/site/layouts/Page.astro');
    archive.release = `release${(archive.serial += 1)}`;
    writeFileSync(
      layout,
      readFileSync(layout, 'utf8').replace('<body', `<body data-${archive.release}`),
    );
  },
  'delete the output': ({ root }) => remove(join(root, 'dist')),
  'damage the output': ({ root, random, bystander }) => {
    const pages = filesBelow(join(root, 'dist')).filter((file) => file.endsWith('.html'));
    for (const page of pages.filter((file) => file.includes(bystander.id) || random.next() < 0.05))
      truncateSync(join(root, 'dist', page), 10);
  },
  'copy every file': ({ root }) => {
    for (const file of filesBelow(root))
      writeAtomically(join(root, file), readFileSync(join(root, file)));
  },
  'delete the cache': ({ root }) => remove(join(root, '.stemma')),
  'damage the cache': ({ root, random }) => {
    const cache = join(root, '.stemma/cache');
    for (const file of filesBelow(cache).filter(() => random.next() < 0.5)) {
      const bytes = readFileSync(join(cache, file));
      const at = random.between(0, bytes.length - 1);
      bytes[at] ^= 1;
      writeFileSync(join(cache, file), random.next() < 0.5 ? bytes : bytes.subarray(0, at));
    }
  },
};
