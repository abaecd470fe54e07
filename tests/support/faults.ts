import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withdrawTarget } from '../../src/pipeline/remove/remove.ts';
import { IMAGE, openRoot, spilledTo, writeFiles } from './ingest.ts';
import { Session, writeSource } from './sessions.ts';
import { scratch, stemma } from './stemma.ts';

export const storeOf = (root) => join(root, 'content/transcripts');

export const withdrawFrom = async (root, target) =>
  withdrawTarget((await openRoot(root)).run, target, false);

export function copyOf(folder) {
  const copy = scratch();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

/** Runs the hook as Claude Code does when the session ends. */
export function hook(root, session, source = writeSource([session])) {
  const transcript_path = join(source, `${session.id}.jsonl`);
  return stemma(['hook', '--root', root, '--author', 'Ana'], {
    input: JSON.stringify({ session_id: session.id, transcript_path }),
  });
}

/** Runs a command and kills it at its change to the disk number `at`, if it gets that far. */
export async function killedAt(at, root, args) {
  const KILL_LOG = join(scratch(), 'changes');
  const NODE_OPTIONS = `--import=${new URL('kill-switch.mjs', import.meta.url).href}`;
  const env = { NODE_OPTIONS, KILL_ROOT: root, KILL_AT: String(at), KILL_LOG };
  const result = await stemma([...args, '--root', root], { env });
  return { ...result, changes: readFileSync(KILL_LOG, 'utf8').trimEnd().split('\n') };
}

/** Gives a session a subagent, an image and a saved output, all about `word`. */
export function withEveryFile(session, word, source = scratch()) {
  session.user([{ type: 'text', text: `Look at the ${word} trees` }, IMAGE]);
  session.tool('Agent', { prompt: `Study ${word}` }, `${word} likes sun.`, {
    structured: { agentId: 'a1' },
  });
  session.tool('Bash', { command: 'list' }, spilledTo('/x/tool-results/out.txt'));
  session.assistant(`Plant ${word} by the wall.`);
  const agent = new Session(`${session.id}/agent`, { isSidechain: true, sessionId: session.id });
  agent.turn(`Study ${word}`, `${word} likes sun.`);
  const files = {
    [`${session.id}/subagents/agent-a1.jsonl`]: agent.jsonl,
    [`${session.id}/tool-results/out.txt`]: `every ${word}`,
  };
  return writeSource([session], writeFiles(files, source));
}
