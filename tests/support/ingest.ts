// The real pipeline on real files, in this process: much quicker than a command, short of a site.
import { join } from 'node:path';
import { catalogueOf } from '../../src/emit/catalogue.ts';
import { ingest } from '../../src/pipeline/ingest/ingest.ts';
import { readArchive } from '../../src/pipeline/load/load.ts';
import { Workers } from '../../src/pipeline/workers/workers.ts';
import { openWorkspace } from '../../src/pipeline/workspace.ts';
import { outputFinder, readSession } from '../../src/store/read.ts';
import { itemsOf, readTranscript } from '../../src/transcript/transcript.ts';
import { writeFile } from '../../src/util/files.ts';
import { readTree, scratch } from './stemma.ts';

/** A one-pixel image, as a message's block. */
export const IMAGE = {
  type: 'image',
  source: {
    type: 'base64',
    media_type: 'image/png',
    data: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  },
};

/** What Claude Code leaves in the place of an output that it saved to a file. */
export function spilledTo(path) {
  return `<persisted-output>\nOutput too large (40KB). Full output saved to: ${path}\n\nPreview (first 2KB):\nthe start\n</persisted-output>`;
}

export function writeFiles(files, folder = scratch()) {
  for (const [path, data] of Object.entries(files)) writeFile(join(folder, path), data);
  return folder;
}

export const archiveOf = (run) => readArchive(run, (archive) => archive);

export async function openRoot(root) {
  const warnings = [];
  const reporter = { stage: () => () => undefined, warn: (text) => warnings.push(text) };
  // Threads run the compiled code, so here every job stays on this one.
  const workers = Object.assign(new Workers(), { expect: () => undefined });
  const run = { workspace: await openWorkspace(root, reporter.warn), workers, reporter };
  const { store } = run.workspace;
  return {
    root,
    run,
    store,
    warnings,
    stored: () => readTree(store),
    transcript: (id) => readTranscript(readSession(store, id), outputFinder(store, [id])),
    catalogue: async () => catalogueOf(await archiveOf(run), '/'),
  };
}

export async function ingested(source, root = scratch(), author = 'Ana') {
  const archive = await openRoot(root);
  return { ...archive, report: await ingest(archive.run, { sources: [source], author }) };
}

/** A thread as one line an item, such as `prompt: Hello` or `Bash: its output`. */
export function story(thread) {
  return itemsOf(thread).map((item) => {
    if (item.kind === 'call') return `${item.name || 'result'}: ${item.result?.text ?? '(none)'}`;
    return `${item.notice ?? (item.midTurn ? 'mid-turn' : item.kind)}: ${item.command ? `${item.command} ` : ''}${item.text}`;
  });
}

/** Ingests one file, and reads it back from the store. */
export async function readBack(jsonl) {
  const archive = await ingested(writeFiles({ 'one.jsonl': jsonl }));
  const transcript = archive.transcript('one');
  return { ...archive, ...transcript, told: story(transcript.main) };
}
