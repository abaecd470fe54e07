// One build, from a copy of the frozen store alone, serves the tests of the format and of `preview`.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from 'vitest';
import { IMAGE, openRoot, story, writeFiles } from '../support/ingest.ts';
import { build, checkout, readTree, scratch, serve, stemma } from '../support/stemma.ts';

const FIXTURE = join(checkout, 'tests/fixtures/store-v1');
const PARENT = '6cd63141-1579-1712-9793-cc3a1cc27e48';
const FORK = '78850e4c-ea32-aed9-a574-003052bf4991';

let site;
beforeAll(async () => {
  const root = scratch();
  cpSync(FIXTURE, join(root, 'content/transcripts'), { recursive: true });
  site = await build(['--no-ingest', '--base', '/team/'], root);
});

describe('a store in format 1', () => {
  test('is not changed by being read', () => {
    expect(readTree(join(site.root, 'content/transcripts'))).toEqual(readTree(FIXTURE));
  });

  test('gives its catalogue', () => {
    const both = { directory: '~/orchard', models: ['claude-test'], tags: ['charts'] };
    expect(site.catalogue.usage).toEqual({
      input: 33,
      output: 110,
      cacheRead: 1100,
      cacheWrite: 0,
    });
    expect(site.catalogue.sessions).toMatchObject([
      {
        ...both,
        id: FORK,
        title: 'Harvest chart: Try a table',
        author: 'Ben Example',
        startedAt: '2026-03-01T09:01:16.000Z',
        prompts: 1,
        usage: { output: 10 },
        rewinds: 0,
        parent: {
          id: PARENT,
          kind: 'fork',
          evidence: 'recorded',
          forkPoint: 'ac67e36a-647c-5341-b00d-1203d48f3b3b',
        },
      },
      {
        ...both,
        id: PARENT,
        title: 'Harvest chart',
        author: 'Ana Example',
        startedAt: '2026-03-01T09:00:01.000Z',
        endedAt: '2026-03-01T09:00:19.000Z',
        prompts: 4,
        usage: { output: 100 },
        rewinds: 1,
        parent: null,
      },
    ]);
  });

  test('gives every message', async () => {
    const { main, subagents: agents } = (await openRoot(site.root)).transcript(PARENT);
    expect(story(main)).toEqual([
      'prompt: Why is the pear harvest chart empty?',
      'thinking: The chart reads harvest.csv.',
      'Bash: fruit,crates\npear,12\nplum,7\n',
      'mid-turn: Check the plums too',
      'Agent: One row each.',
      'Write: Created',
      'Edit: Edited',
      'reply: The chart looks for "pears", and the file says "pear".',
      'prompt: Rename the rows',
      'reply: That would break the export.',
      'prompt: Mend the chart',
      'reply: The chart now reads "pear".',
      'compaction: ',
      'summary: The chart was mended.',
      'prompt: Thanks',
      'reply: You are welcome.',
    ]);
    expect(agents).toMatchObject([{ agent: 'a1', type: 'Explore', title: 'Count the rows' }]);
    expect(story(agents[0])).toEqual([
      'prompt: Count the rows of each fruit',
      'reply: One row each.',
    ]);
  });

  test('gives its pages, anchors and files, and the fork finds what stayed with its parent', () => {
    const page = site.read(`/sessions/${PARENT}/`);
    expect(page).toContain('id="m-ac67e36a-647c-5341-b00d-1203d48f3b3b"');
    expect(page).toContain('id="m-a8820e8a-8e79-f5a9-0987-de234d679621"');
    expect(page).toContain(`/team/sessions/${PARENT}/files/6b7fa434f92a8b80.png`);
    expect(
      readFileSync(join(site.dist, 'sessions', PARENT, 'files/6b7fa434f92a8b80.png'), 'base64'),
    ).toBe(IMAGE.source.data);
    expect(site.read(`/sessions/${PARENT}/agents/a1/`)).toContain('One row each.');
    expect(site.read(`/sessions/${FORK}.md`)).toMatch(
      /plum,7[^]*\+Pears: 12 crates[^]*Here is the table[^]*# Subagent a1/,
    );
    expect(readdirSync(join(site.root, 'content/sessions'))).toContain(`${FORK}.mdx`);
  });
});

describe('preview', () => {
  let server;
  beforeAll(async () => {
    writeFiles(
      { 'dist/.git/config': 'private', 'dist-old/a.txt': 'private', 'a.txt': 'private' },
      site.root,
    );
    server = await serve(site.root);
    return server.stop;
  });

  /** Unlike `fetch`, this sends the path as it is written. */
  async function request(path, headers) {
    const response = await new Promise((resolve) =>
      get(server.address, { path, headers }, resolve),
    );
    return { status: response.statusCode, ...response.headers, body: await text(response) };
  }

  test('serves the site on loopback, under its base', async () => {
    expect(server.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/team\/$/);
    expect(await request('/')).toMatchObject({ status: 302, location: '/team/' });
    expect((await request(`/team/sessions/${PARENT}/?a=/../..`)).body).toBe(
      site.read(`/sessions/${PARENT}/`),
    );
    expect(await request(`/team/sessions/${PARENT}.md`)).toMatchObject({
      status: 200,
      'content-type': 'text/plain; charset=utf-8',
    });
  });

  test.for([
    '/sessions.json',
    '/team/../a.txt',
    '/team/%2e%2e/a.txt',
    '/team/../dist-old/a.txt',
    '/team/.git/config',
    '/team/%2egit/config',
    '/team/sessions/../.git/config',
    '/team/%',
  ])('does not serve %s', async (path) => {
    expect((await request(path)).status).toBe(404);
  });

  test('outlives a range that ends before it starts', async () => {
    expect((await request('/team/', { range: 'bytes=10-5' })).body).toBe(site.read('/'));
  });

  test('answers only to its own name', async () => {
    expect((await request('/team/', { host: 'other.example' })).status).toBe(403);
  });

  test('says when its port is in use', async () => {
    const { port } = new URL(server.address);
    expect(await stemma(['preview', '--root', site.root, '--port', port])).toMatchObject({
      code: 1,
      stderr: `Error: Port ${port} is in use.\nChoose another with --port.\n`,
    });
  });
});
