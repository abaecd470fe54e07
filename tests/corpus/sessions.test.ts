// Builds the public corpora, which are not part of the project. Their README gives these figures.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { claudeCode } from '../../src/agents/claude-code/agent.ts';
import { lineageFacts } from '../../src/archive/lineage/facts.ts';
import { resolveLineage } from '../../src/archive/lineage/resolve.ts';
import { Redactor } from '../../src/redact/redactor.ts';
import { findGroups } from '../../src/sources/find.ts';
import { readGroup } from '../../src/sources/formats.ts';
import { itemsOf } from '../../src/transcript/transcript.ts';
import { filesBelow } from '../../src/util/files.ts';
import { randomUuid, seeded } from '../archive/lineage/history.ts';
import { audit } from '../support/corpus-audit.ts';
import { auditOriginals } from '../support/corpus-originals.ts';
import { typedMessages } from '../support/corpus-prompts.ts';
import { openRoot } from '../support/ingest.ts';
import { checkLinks } from '../support/links.ts';
import { build, checkout, scratch, stemma } from '../support/stemma.ts';

const corpus = resolve(checkout, process.env.STEMMA_CORPUS ?? '../shared/corpus');
const isAbsent = !existsSync(join(corpus, 'real-sessions.tar.xz'));
if (isAbsent) {
  process.stderr.write(
    `Skipped: there is no corpus in ${corpus}. STEMMA_CORPUS names another folder.\n`,
  );
}

async function buildCorpus(name) {
  const source = scratch();
  execFileSync('tar', ['-xJf', join(corpus, `${name}.tar.xz`), '-C', source]);
  return { source, ...(await build(['--source', source])) };
}

const short = (id) => id.slice(0, 8);
const edgesOf = ({ sessions }) =>
  sessions
    .filter(({ parent }) => parent)
    .map(({ id, parent }) => `${short(id)} ${short(parent.id)} ${parent.kind} ${parent.evidence}`)
    .sort();

describe.skipIf(isAbsent)('the real sessions', () => {
  let site;
  beforeAll(async () => {
    site = await buildCorpus('real-sessions');
  }, 600_000);

  test('164 are listed, and two more have a page for their subagents alone', () => {
    const pages = readdirSync(join(site.dist, 'sessions')).filter((name) =>
      /^[\da-f-]{36}$/.test(name),
    );
    expect(site.catalogue.sessions).toHaveLength(164);
    expect(pages).toHaveLength(166);
    expect(site.stdout).toMatch(/Warnings +0\n/);
    expect(site.stdout).not.toContain('Unknown');
  });

  test('four addresses are redacted, and the audit finds nothing more', async () => {
    const { code, stdout } = await stemma(['audit', '--root', site.root]);
    expect(stdout).toMatch(/Redactions +4 \(email 4\)\nFindings +0\n/);
    expect(code).toBe(0);
  });

  test('each reply is counted once', () => {
    expect(site.catalogue.usage).toEqual({
      input: 262_229,
      output: 2_723_097,
      cacheRead: 760_323_008,
      cacheWrite: 24_945_357,
    });
  });

  test('pages are light', () => {
    const weightOf = (file) => gzipSync(readFileSync(join(site.dist, file))).length;
    const total = (files) => files.reduce((bytes, file) => bytes + weightOf(file), 0);
    const files = filesBelow(site.dist);
    const weights = {
      sample: total(files.filter((file) => /^sessions\/7acd37a8[^/]*\/(\d+\/)?index/.test(file))),
      heaviest: Math.max(...files.filter((file) => file.endsWith('.html')).map(weightOf)),
      scripts: total(files.filter((file) => /^_astro\/.*\.js$/.test(file))),
    };
    console.info('Gzipped bytes:', weights);
    expect(weights.sample).toBeGreaterThan(10_000);
    expect(weights.sample).toBeLessThan(60_000);
    expect(weights.heaviest).toBeLessThan(250_000);
    expect(weights.scripts).toBeLessThan(25_000);
  });

  test('no link or anchor is broken, with or without a base path', async () => {
    const based = await build(
      ['--no-ingest', '--base', '/team/', '--out', join(site.root, 'based')],
      site.root,
    );
    expect(checkLinks(site.dist).broken).toEqual([]);
    expect(checkLinks(join(based.root, 'based'), '/team/').broken).toEqual([]);
  });

  test("the version before each document edit is that edit's originalFile", () => {
    const { exact, redacted, memory, wrong } = auditOriginals(site.source, site.dist);
    expect(wrong).toEqual([]);
    // One more edit is of a memory file, which is not published unless the config asks.
    expect({ equal: exact + redacted, memory }).toEqual({ equal: 173, memory: 1 });
  });

  test('every typed message is a prompt exactly as often as it was sent, with no raw tag', async () => {
    const { transcript, run } = await openRoot(site.root);
    const redactor = new Redactor(run.workspace.rules.team);
    const tag =
      /<\/?(?:command-|local-command-|bash-|task-|ide_|system-reminder|pasted_content|uploaded_files|teammate-|agent-|channel |cross-session)/;
    const faults = [];
    let checked = 0;
    for (const { id, title } of site.catalogue.sessions) {
      const prompts = itemsOf(transcript(id).main).filter(({ kind }) => kind === 'prompt');
      for (const text of [title, ...prompts.map(({ text }) => text)])
        if (new RegExp(`^\\s*${tag.source}`, 'm').test(text) || tag.test(title))
          faults.push([short(id), text.slice(0, 80)]);
      const file = filesBelow(site.source).find((path) => path.endsWith(`/${id}.jsonl`));
      const typed = typedMessages(join(site.source, file));
      const plain = prompts
        .filter(({ command, text }) => !command && /^\s*[^\s/]/.test(text))
        .map(({ text }) => text.trim());
      const expected = await redactor.texts(
        [...typed].flatMap(([text, times]) => Array(times).fill(text.replace(/\r\n?/g, '\n'))),
      );
      checked += expected.length;
      for (const text of new Set([...plain, ...expected])) {
        const [shown, sent] = [plain, expected].map(
          (all) => all.filter((one) => one === text).length,
        );
        if (shown !== sent) faults.push([short(id), text.slice(0, 80), { shown, sent }]);
      }
    }
    expect(faults).toEqual([]);
    expect(checked).toBeGreaterThan(500);
  });

  test('there are three rewinds', () => {
    const rewound = site.catalogue.sessions.filter(({ rewinds }) => rewinds > 0);
    expect(rewound.map(({ id, rewinds }) => `${short(id)} ${rewinds}`).sort()).toEqual([
      '03eb5929 1',
      'b3edadab 2',
    ]);
  });

  test('there are four resubmits', () => {
    const resubmits = site.catalogue.sessions.flatMap(
      ({ id }) =>
        site
          .read(`/sessions/${id}.md`)
          .match(/^\*\*Abandoned branch.* cancelled and sent again/gm)
          ?.map(() => short(id)) ?? [],
    );
    expect(resubmits.sort()).toEqual(['84be825e', 'a88641f6', 'f3d53121', 'fe3ed705']);
  });

  test('there are six edges', () => {
    expect(edgesOf(site.catalogue)).toEqual([
      '2c74184e 1bf1ead3 continuation recorded',
      '4931d45a 2a8af1a8 handoff recorded',
      '789e105f 93a9705e continuation recorded',
      '9e2434f3 1284c080 handoff recorded',
      'e0cf01c8 b6b20c21 handoff recorded',
      'f3d53121 84be825e continuation inferred',
    ]);
  });

  test('every prompt, reply, thought and command output is on its page and in its Markdown', () => {
    const { checked, missing } = audit(site.source, site.dist);
    expect(missing).toEqual([]);
    expect(checked).toEqual({ prompt: 753, reply: 3534, thought: 1452, output: 3085 });
  });
});

describe.skipIf(isAbsent)('the fork family', () => {
  let site;
  beforeAll(async () => {
    site = await buildCorpus('fork-family');
  });

  test('has six sessions and five recorded forks', () => {
    expect(site.catalogue.sessions).toHaveLength(6);
    expect(edgesOf(site.catalogue)).toEqual([
      '147264c5 92a08e9a fork recorded',
      '80dee3e2 8268fa67 fork recorded',
      '92a08e9a 8268fa67 fork recorded',
      'b0e8bec0 8268fa67 fork recorded',
      'd7350190 8268fa67 fork recorded',
    ]);
  });

  test('has the same parents without stamps, whatever its ids', () => {
    const report = { warn: () => undefined, unknownTypes: new Map(), skippedFiles: 0 };
    const sessions = findGroups(site.source, report.warn)
      .flatMap((group) => [...readGroup(group, report)])
      .map(({ id, main }) => [id, main]);
    const unstamped = JSON.stringify(sessions, (key, value) =>
      key === 'requestSessionId' ? undefined : value,
    );
    const recorded = edgesOf(site.catalogue).map((edge) => edge.slice(0, 17));
    for (let seed = 0; seed < 100; seed += 1) {
      const random = seeded(seed);
      const names = new Map(sessions.map(([id]) => [randomUuid(random), id]));
      const renamed = [...names].reduce((text, [now, was]) => text.replaceAll(was, now), unstamped);
      const facts = JSON.parse(renamed).map(([id, main]) => lineageFacts(claudeCode, id, main));
      const edges = [...resolveLineage(facts)].flatMap(([id, { parent }]) =>
        parent?.directionKnown ? `${short(names.get(id))} ${short(names.get(parent.id))}` : [],
      );
      expect(edges.sort()).toEqual(recorded);
    }
  });

  test('findings.md has two versions, and the last holds the edit', () => {
    const { id } = site.catalogue.sessions.find(({ parent }) => !parent);
    const page = site.read(`/artefacts/${id}/findings.md/`);
    const versions = page.split('<li id="v-').slice(1);
    const [last, first] = versions.map((entry) => site.read(/href="([^"]+\.txt)"/.exec(entry)[1]));
    const file = readdirSync(site.source, { recursive: true }).find((name) =>
      name.endsWith(`${id}.jsonl`),
    );
    const inputs = readFileSync(join(site.source, file), 'utf8')
      .trim()
      .split('\n')
      .flatMap((line) => JSON.parse(line).message?.content ?? [])
      .filter(({ name }) => name === 'Write' || name === 'Edit')
      .map(({ input }) => input);
    expect(versions).toHaveLength(2);
    expect(first).toBe(inputs[0].content);
    expect(last).toBe(first.replace(inputs[1].old_string, inputs[1].new_string));
    expect(last).not.toBe(first);
  });

  test('is all there, and the check notices one line missing from the spilled output', () => {
    const { checked, missing } = audit(site.source, site.dist);
    expect(missing).toEqual([]);
    expect(checked.output).toBeGreaterThan(0);

    const { id } = site.catalogue.sessions.find(({ parent }) => !parent);
    const files = join(site.dist, 'sessions', id, 'files');
    const texts = readdirSync(files).filter((name) => name.endsWith('.txt'));
    for (const path of [
      ...texts.map((name) => join(files, name)),
      join(site.dist, 'sessions', `${id}.md`),
    ])
      writeFileSync(path, readFileSync(path, 'utf8').replace('\n12345\n', '\n'));
    expect(audit(site.source, site.dist).missing).toEqual([
      expect.stringMatching(/^page: output/),
      expect.stringMatching(/^Markdown: output/),
    ]);
  });
});
