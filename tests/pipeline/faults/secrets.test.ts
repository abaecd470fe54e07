import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PLACES } from '../../../scripts/bench/places.ts';
import { plantedSecrets, survives } from '../../../scripts/bench/secrets.ts';
import { spilledTo, writeFiles } from '../../support/ingest.ts';
import { Session, writeSource } from '../../support/sessions.ts';
import { build, scratch, stemma } from '../../support/stemma.ts';
import { textsBelow, tracesOf } from '../../support/traces.ts';

const planted = [];

/** Secrets that stand in this place alone, so that knowing one from elsewhere cannot help. */
function secretsFor(place, amount) {
  const all = plantedSecrets(`build/${place}`);
  const own = Array.from({ length: amount }, (_, at) => all[(planted.length + at) % all.length]);
  planted.push(...own.map((secret) => ({ ...secret, place })));
  return own.map(({ text }) => text);
}

/** One that a name can hold. */
function tokenFor(place) {
  const secret = plantedSecrets(`build/${place}`).find(({ text }) => /^ghp_\w+$/.test(text));
  planted.push({ ...secret, place });
  return secret.text;
}

function plantedSource() {
  const source = scratch();
  const session = new Session('planted', {
    cwd: `/home/ana/${tokenFor('directory')}`,
    gitBranch: `fix/${tokenFor('branch')}`,
  });
  session.turn(`${'Medlar jam, '.repeat(5)}${tokenFor('the cut of a title')}`, 'Noted.');
  const agent = new Session('agent', { isSidechain: true, sessionId: session.id });
  agent.turn('Look around', 'Looking.');
  const files = {};
  for (const [place, hide] of Object.entries(PLACES)) {
    for (const text of secretsFor(place, 5)) {
      const { main, subagents, outputs } = hide(text);
      for (const record of main) session.add(record);
      for (const record of [...subagents.values()].flat()) agent.add(record);
      for (const output of outputs.values()) {
        const name = `tool-results/${session.records.length}.txt`;
        files[`${session.id}/${name}`] = output;
        session.tool('Bash', { command: 'env' }, spilledTo(`/x/${name}`));
      }
    }
  }
  const content = `# ${tokenFor('artefact')}\n\n\`\`\`mermaid\ngraph TD\nA["${tokenFor('diagram')}"]\n\`\`\``;
  const file_path = `/home/ana/${tokenFor('artefact path')}.md`;
  session.tool('Write', { file_path, content }, 'File created', { structured: { type: 'create' } });
  session.tool('Agent', { description: tokenFor('call') }, 'Done.', {
    structured: { agentId: 'a1' },
  });
  session.tool(`mcp__${tokenFor('tool name')}`, {}, 'Done.');
  session.note({ type: 'tag', tag: tokenFor('tag') });
  session.note({ type: tokenFor('record type') });
  session.note({ type: 'summary', leafUuid: 'elsewhere', summary: `Medlar ${tokenFor('stray')}` });
  const fork = session.fork('fork');
  fork.records = fork.records.slice(0, 2);
  fork.leaf = fork.records[1].uuid;
  fork.turn(tokenFor('a fork, in the lineage diagram'), 'Noted.');
  const named = new Session('named');
  named.turn('Mend the fence', 'Mended.');

  writeFiles(
    {
      ...files,
      [`${session.id}/subagents/agent-a1.jsonl`]: agent.jsonl,
      [`${session.id}/subagents/agent-a1.meta.json`]: JSON.stringify({
        description: tokenFor('subagent description'),
        agentType: tokenFor('subagent type'),
      }),
      [`${tokenFor('session file name')}.jsonl`]: `{"cut\n${named.jsonl}`,
    },
    writeSource([session, fork], source),
  );
  appendFileSync(join(source, `${session.id}.jsonl`), `{"key":"${tokenFor('damaged line')}\n`);
  return { source, session };
}

test('no planted secret is written or printed, and a new rule reaches what has lost its source', async () => {
  const { source, session } = plantedSource();
  const root = writeFiles({
    [`content/notes/${tokenFor('note folder')}/${tokenFor('note name')}.md`]: [
      `---\ntitle: ${tokenFor('note title')}\ntags: [${tokenFor('note tag')}]\n---`,
      `[[session:${session.id}|${tokenFor('label')}]] ![[session:${session.id}#${session.records[0].uuid}]]`,
      ...secretsFor('note', 8),
    ].join('\n\n'),
    'content/curation.yaml': `${session.id}:\n  summary: ${tokenFor('summary')}\n  tags: [${tokenFor('curated tag')}]\n${tokenFor('curated id')}:\n  title: x\n`,
  });
  const runs = [
    await stemma(['ingest', '--dry-run', '--source', source, '--root', root]),
    await build(
      ['--source', source, '--site', 'https://example.org', '--author', tokenFor('author')],
      root,
    ),
    await stemma(['search', 'medlar', '--root', root]),
  ];
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(runs[1].stderr).toContain(`${session.id}.jsonl:`);

  const written = [
    ...textsBelow(root).filter(([file]) => !/^content\/(?:notes|curation)/.test(file)),
    ['the terminal', runs.map(({ stdout, stderr }) => stdout + stderr).join('')],
  ];
  // Addresses and the index are in lower case.
  const lower = (secret) => ({ parts: secret.parts.map((part) => part.toLowerCase()) });
  // Pages repeat one another, and the scan is slow.
  const pieces = written.flatMap(([, text]) => text.toLowerCase().split(/[\n<]|","/));
  const everything = [...new Set(pieces)].join('\n');
  const leaks = planted
    .filter((secret) => survives(lower(secret), everything))
    .map((secret) => {
      const holders = written.filter(([, text]) => survives(lower(secret), text.toLowerCase()));
      return `${secret.name} (${secret.place}): ${holders.map(([file]) => file).slice(0, 4)}`;
    });
  expect(leaks).toEqual([]);
  expect(tracesOf('medlar', root)).toContainEqual(expect.stringMatching(/pf_fragment$/));

  for (const [file, html] of written.filter(([file]) => /^dist\/.*\.html$/.test(file))) {
    expect(html, file).toMatch(/content-security-policy" content="default-src '(?:none|self)'/i);
    expect(html, file).not.toMatch(/<[^>]+\ssrc(?:set)?="(?:https?:)?\/\//);
  }

  rmSync(source, { recursive: true });
  writeFiles({ 'stemma.config.json': '{"redact":{"words":["medlar"]}}' }, root);
  await build([], root);
  expect(tracesOf('medlar', root)).toEqual(['stemma.config.json']);
});
