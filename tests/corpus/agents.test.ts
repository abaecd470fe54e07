// Public sessions of other coding agents, against the counts that come with them.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { changesMade } from '../../src/model/actions.ts';
import { readSession } from '../../src/store/read.ts';
import { itemsOf } from '../../src/transcript/transcript.ts';
import { ingested } from '../support/ingest.ts';
import { checkout, scratch } from '../support/stemma.ts';

const packed = resolve(
  checkout,
  process.env.STEMMA_CORPUS ?? '../shared/corpus',
  'coding-agents.tar.xz',
);
const folder = existsSync(packed) ? scratch() : undefined;
if (folder) execFileSync('tar', ['-xJf', packed, '-C', folder]);
else process.stderr.write(`Skipped: there is no ${packed}.\n`);
const expected = folder ? JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')) : [];

// The corpus joins a path that opens with `~` to the directory, though pi expands it.
const atHome = (path) => path.replace(/^.*\/~(?=\/)|^\/(?:Users|home)\/[^/]+/, '~');
const squeezed = (text) => text.replace(/\s+/g, ' ');

describe.skipIf(!folder).each(['codex', 'gemini', 'opencode', 'copilot', 'pi'])('%s', (agent) => {
  const sessions = expected.filter((one) => one.agent === agent);
  let archive, entries;
  beforeAll(async () => {
    archive = await ingested(join(folder, agent));
    entries = new Map((await archive.catalogue()).sessions.map((entry) => [entry.id, entry]));
  });

  /** The thread that shows a session, and the items that are its own. */
  function shown({ id, isSubagent, parent }) {
    const { main, subagents, records } = archive.transcript(isSubagent ? parent : id);
    const thread = isSubagent ? subagents.find((one) => one.agent === id) : main;
    const items = itemsOf(thread).filter(({ line }) => isSubagent || !records[line].forkedFrom);
    const inline = subagents.filter((one) => !sessions.some(({ id }) => id === one.agent));
    return {
      thread,
      items,
      withInline: [...items, ...(isSubagent ? [] : inline.flatMap(itemsOf))],
    };
  }

  test('every file is read, and holds nothing unknown', () => {
    const ids = sessions.flatMap(({ id, isSubagent }) => (isSubagent ? [] : id));
    expect([...entries.keys()].sort()).toEqual(ids.sort());
    expect([archive.warnings, [...archive.report.unknownTypes]]).toEqual([[], []]);
  });

  test.for(sessions)('$id', (session) => {
    const { thread, items, withInline } = shown(session);
    const prompts = items.filter(({ kind }) => kind === 'prompt');
    const abandoned = thread.turns.flatMap((turn) => (turn.abandoned ? turn.items : []));
    expect.soft(prompts.length).toBe(session.prompts + session.tasks);
    expect
      .soft(abandoned.filter(({ kind }) => kind === 'prompt').length)
      .toBe(session.abandonedPrompts);

    const said = squeezed(withInline.map(({ text, action }) => text ?? action.text).join(' '));
    expect.soft(session.probes.filter((probe) => !said.includes(squeezed(probe)))).toEqual([]);
    const changed = withInline
      .flatMap(({ action }) => (action ? changesMade(action) : []))
      .flatMap(({ path, movedFrom }) => [path, movedFrom ?? path]);
    expect.soft(new Set(changed)).toEqual(new Set(session.filesChanged.map(atHome)));
    if (session.isSubagent) return;

    const { parent, usage, directory, source } = entries.get(session.id);
    expect.soft([source, parent?.id ?? null]).toEqual([agent, session.parent]);
    if (session.cwd) expect.soft(directory).toBe(atHome(session.cwd));
    if (!session.tokens) return expect(usage).toBe(null);
    // A session's tokens include those of its subagents.
    const { subagents } = readSession(archive.store, session.id);
    const counted = sessions.filter(({ id }) => id === session.id || subagents.has(id));
    for (const kind of ['input', 'output', 'cacheRead'])
      expect
        .soft(usage?.[kind], kind)
        .toBe(counted.reduce((all, { tokens }) => all + tokens[kind], 0));
  });
});
