// Compares a built site with its source files, using none of the product's code.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const DOCUMENT = /\.(?:md|mdx|markdown|txt|mmd|mermaid)$/i;
const MEMORY = /\.claude[\\/]projects[\\/][^\\/]+[\\/]memory[\\/]/;

const below = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));

function recordedOriginals(file) {
  const calls = new Map();
  const results = [];
  // Some lines hold two records.
  const lines = readFileSync(file, 'utf8').split(/\n|(?<=\})(?=\{"(?:type|parentUuid)":)/);
  for (const line of lines.filter((text) => /"tool_(?:use|result)"/.test(text))) {
    const outer = JSON.parse(line);
    const { uuid, message, toolUseResult: structured } = outer.data?.message ?? outer;
    const session = basename(file).startsWith('agent-')
      ? outer.sessionId
      : basename(file, '.jsonl');
    for (const block of Array.isArray(message?.content) ? message.content : []) {
      if (block.type === 'tool_use') calls.set(block.id, uuid);
      const original = structured?.originalFile ?? structured?.originalFileContents;
      if (block.type === 'tool_result' && original && DOCUMENT.test(structured.filePath))
        results.push({ session, id: block.tool_use_id, uuid, path: structured.filePath, original });
    }
  }
  // A result can come before its call.
  return results.map((result) => ({ ...result, call: calls.get(result.id) ?? result.uuid }));
}

/** For each version on each page, the download of the version before it. */
function downloadsBefore(dist) {
  const before = new Map();
  for (const page of below(join(dist, 'artefacts'), 'index.html')) {
    const session = page.slice(join(dist, 'artefacts').length + 1).split(/[\\/]/)[0];
    const entries = readFileSync(page, 'utf8').split('<li id="v-').slice(1);
    entries.forEach((entry, index) => {
      const download = /href="([^"]+\.txt)" download/.exec(entries[index + 1] ?? '')?.[1];
      if (download)
        before.set(
          `${session}/${entry.slice(0, entry.indexOf('"'))}`,
          decodeURIComponent(download),
        );
    });
  }
  return before;
}

/** A marker stands for anything on its line, and `~` for itself or a home folder. */
function equalsRedacted(shown, original) {
  const [ours, theirs] = [shown.split('\n'), original.split('\n')];
  const patternOf = (line) =>
    line
      .replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
      .replace(/\\\[redacted:[\w-]+\\\]/g, '.+')
      .replaceAll('~', '(?:~|\\S*(?:Users|home|root)\\S*)');
  return (
    ours.length === theirs.length &&
    ours.every(
      (line, at) => line === theirs[at] || new RegExp(`^${patternOf(line)}$`).test(theirs[at]),
    )
  );
}

export function auditOriginals(source, dist) {
  const before = downloadsBefore(dist);
  const result = { exact: 0, redacted: 0, memory: 0, wrong: [] };
  for (const file of below(source, '.jsonl')) {
    for (const { session, call, path, original } of recordedOriginals(file)) {
      const download = before.get(`${session}/${call}`);
      const shown = download && readFileSync(join(dist, download), 'utf8');
      if (shown === original) result.exact += 1;
      else if (shown && equalsRedacted(shown, original)) result.redacted += 1;
      else if (!shown && MEMORY.test(path)) result.memory += 1;
      else result.wrong.push(`${session}/${call}: ${download ?? 'no version before it'}`);
    }
  }
  return result;
}
