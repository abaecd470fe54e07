import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { randomText } from '../../scripts/bench/secrets.ts';
import { ingested, spilledTo, story, writeFiles } from '../support/ingest.ts';
import { Session, writeSource } from '../support/sessions.ts';
import { scratch } from '../support/stemma.ts';

const key = randomText('again').word(24);
const configured = (redact: object, root = scratch()) =>
  writeFiles({ 'stemma.config.json': JSON.stringify({ redact }) }, root);

/** Stores a session, then trims its source of the turn that gave the key away. */
async function trimmed(redact: object) {
  const session = new Session('trimmed');
  session.turn(`X_API_KEY=${key}`, 'Noted');
  session.turn('Use it', `Northwind2026 took ${key}.`);
  const source = writeSource([session]);
  const { root } = await ingested(source, configured({ words: ['Northwind2026'] }));
  session.turn(`Again with ${key}`, 'Done');
  session.records.splice(0, 2);
  const archive = await ingested(writeSource([session], source), configured(redact, root));
  return story(archive.transcript(session.id).main).slice(3, 5);
}

test('a trimmed source brings no secret back, though a dropped word returns', async () => {
  expect(await trimmed({})).toEqual([
    'reply: Northwind2026 took [redacted:api-key].',
    'prompt: Again with [redacted:api-key]',
  ]);
});

test('allowing a secret brings it back', async () => {
  expect(await trimmed({ allow: [key] })).toEqual([
    `reply: Northwind2026 took ${key}.`,
    `prompt: Again with ${key}`,
  ]);
});

test('what only the store has loses a secret that a later message gives away', async () => {
  const session = new Session('later');
  session.turn(`Try ${key}`, 'Trying');
  const spilled = `${session.id}/tool-results/b1.txt`;
  session.tool('Bash', { command: 'env' }, spilledTo(`/home/ana/.claude/projects/x/${spilled}`));
  const source = writeSource([session], writeFiles({ [spilled]: `the start\n${key} ends` }));
  const { root } = await ingested(source);

  rmSync(join(source, session.id), { recursive: true });
  session.user(`X_API_KEY=${key}`);
  session.records.splice(0, 2);
  const archive = await ingested(writeSource([session], source), root);
  expect(story(archive.transcript(session.id).main)).toEqual([
    'prompt: Try [redacted:api-key]',
    'reply: Trying',
    'Bash: the start\n[redacted:api-key] ends',
    'prompt: X_API_KEY=[redacted:api-key]',
  ]);
});
