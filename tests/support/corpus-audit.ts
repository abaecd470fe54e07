// Compares Claude Code's files with a built site. It imports nothing from src/, so that a fault in
// the product's parser cannot hide itself here.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { markdownToHtml } from 'satteri';

const read = (path) => readFileSync(path, 'utf8');
const below = (folder) =>
  readdirSync(folder, { recursive: true }).map((path) => join(folder, path));

function recordsIn(file) {
  const parse = (line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      return line.split(/(?<=\})(?=\{"type":)/).map((part) => JSON.parse(part));
    }
  };
  return read(file)
    .split('\n')
    .filter((line) => line.trim())
    .flatMap(parse);
}

const blocksOf = (content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
const textOf = (content) =>
  blocksOf(content)
    .map(({ text }) => text ?? '')
    .join('\n');

function isInternalAgent(file, records) {
  const [first, second] = records.filter(({ message }) => message);
  const isWarmUp =
    textOf(first?.message.content) === 'Warmup' || (!second && first?.type !== 'user');
  return isWarmUp || /acompact-|aprompt_suggestion-|aside_question/.test(file);
}

const INJECTED = /^(?:\s*<(system-reminder|ide_\w+)>[^]*?<\/\1>)+/;
const NOT_TYPED =
  /^\s*(?:<(?:command|local-command|bash|task|agent)-|\[Request interrupted|Operation stopped by hook|Stop hook feedback)/;

function typedIn(content) {
  return blocksOf(content).flatMap(({ text = '' }) => {
    const typed = text.replace(INJECTED, '');
    if (!NOT_TYPED.test(typed)) return typed;
    return /<(command-args|bash-input)>([^]*)<\/\1>/.exec(typed)?.[2] ?? [];
  });
}

function outputOf(block, file) {
  const text = textOf(block.content);
  const name = /^<persisted-output>\n.*saved to: .*\/(.+)/.exec(text)?.[1];
  const spilled = name && below(dirname(file)).find((path) => basename(path) === name);
  return spilled ? read(spilled) : text;
}

/** What one file says, as `{ kind, uuid, text }`. An output has the uuid of its call. */
function* passagesIn(file, records) {
  const commands = new Map();
  const said = new Set();
  const hasOwnFile = (agent) =>
    below(dirname(file)).some((path) => path.endsWith(`agent-${agent}.jsonl`));
  const agents = new Set(records.map(({ data }) => data?.agentId).filter(Boolean));
  const inProgressOnly = new Set([...agents].filter((agent) => !hasOwnFile(agent)));
  for (const outer of records) {
    const record = inProgressOnly.has(outer.data?.agentId) ? outer.data.message : outer;
    const { type, uuid, message, attachment } = record ?? {};
    if (attachment?.type === 'queued_command')
      for (const text of typedIn(attachment.prompt)) yield { kind: 'prompt', uuid, text };
    if (type !== 'user' && type !== 'assistant') continue;
    if (type === 'user' && !record.isMeta && !record.isCompactSummary) {
      for (const text of typedIn(message.content)) yield { kind: 'prompt', uuid, text };
      const local = /^<(local-command-stdout|bash-stdout)>([^]*?)<\/\1>/.exec(
        textOf(message.content),
      );
      if (local) yield { kind: 'output', uuid, text: local[2] };
    }
    for (const block of blocksOf(message.content)) {
      // A block that one API message repeats is shown once.
      const identity = JSON.stringify([message.id ?? uuid, block]);
      if (said.has(identity)) continue;
      said.add(identity);
      if (block.type === 'tool_use' && block.name === 'Bash') commands.set(block.id, uuid);
      if (block.type === 'thinking') yield { kind: 'thought', uuid, text: block.thinking };
      if (block.type === 'text' && type === 'assistant' && block.text !== 'No response requested.')
        yield { kind: 'reply', uuid, text: block.text };
      const call = commands.get(block.tool_use_id);
      if (!call) continue;
      // Of a refusal, only the reason is the user's.
      const text = outputOf(block, file).replace(/^The user doesn't want .*the user said:/, '');
      yield { kind: 'output', uuid: call, text };
    }
  }
}

const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'", '#x27': "'" };
const visibleText = (html) =>
  html.replace(/<[^>]*>/g, '').replace(/&(#?\w+);/g, (all, name) => ENTITIES[name] ?? all);

const withoutSpace = (text) => text.replace(/[\s\p{Cc}]+/gu, '');
const lettersOf = (text) => text.replace(/[^\p{L}\p{N}]+/gu, '');

const REDACTED = /(?:[A-Z]:)?[\\/-](?:Users|home)[\\/-]+[\w.-]+|\/root\b|[\w.+%-]+@[\w-]+\.[\w.-]+/;
const MARKDOWN_SYNTAX = /^[\s>*-]*(?:\d+[.)] |\[[ x]\] )|`{3,}[\w+-]*$|\]\([^)\s]*\)|&#?\w+;/m;

/** Prose is rendered, so its letters and digits must survive in order. Other text survives whole. */
function holds(shown, { kind, text }) {
  const isPlan = kind === 'prompt' && text.startsWith('Implement the following plan:');
  const isProse = kind === 'reply' || kind === 'thought' || isPlan;
  const pieces = stripVTControlCharacters(text)
    .split(REDACTED)
    .flatMap((piece) =>
      isProse ? piece.split(MARKDOWN_SYNTAX).map(lettersOf) : withoutSpace(piece),
    );
  const haystack = isProse ? shown.letters : shown.characters;
  let at = 0;
  return pieces.every((piece) => {
    const found = haystack.indexOf(piece, at);
    at = found + piece.length;
    return found !== -1;
  });
}

const searchable = (text) => ({ letters: lettersOf(text), characters: withoutSpace(text) });

/** The text at each record's anchors, with that of the long results that it links to. */
function textByUuid(dist, session) {
  const texts = new Map();
  const folder = join(dist, 'sessions', session);
  for (const page of existsSync(folder) ? below(folder) : []) {
    if (!page.endsWith('index.html')) continue;
    for (const part of read(page)
      .split(/(?=<(?!span)[a-z]+ [^<>]*\bid="m-)/)
      .slice(1)) {
      const [, anchor] = /id="m-([^"]+)"/.exec(part);
      const uuid = anchor.replace(/-\d{1,3}$/, '');
      const linked = [...part.matchAll(/<a href="(\/sessions\/[^"]+\.txt)"/g)].map(([, route]) =>
        read(join(dist, route)),
      );
      texts.set(uuid, [texts.get(uuid), visibleText(part), ...linked].join('\n'));
    }
  }
  return texts;
}

/** How many passages of each kind the sources hold, and those that the site lacks. */
export function audit(source, dist) {
  const checked = { prompt: 0, reply: 0, thought: 0, output: 0 };
  const missing = [];
  for (const file of below(source).filter((path) => path.endsWith('.jsonl'))) {
    const isAgent = basename(file).startsWith('agent-');
    if (!isAgent && file.includes('/subagents/')) continue;
    const records = recordsIn(file);
    if (isAgent && isInternalAgent(file, records)) continue;
    // A file of local commands alone is no conversation.
    const isTyped = ({ type, isMeta, message }) =>
      type === 'user' && !isMeta && !NOT_TYPED.test(textOf(message.content));
    if (
      !records.some(
        (record) =>
          (record.type === 'assistant' && record.message.model !== '<synthetic>') ||
          isTyped(record),
      )
    )
      continue;

    const session = isAgent
      ? records.find((one) => one.sessionId).sessionId
      : basename(file, '.jsonl');
    const onPages = textByUuid(dist, session);
    const markdown = read(join(dist, 'sessions', `${session}.md`));
    const exported = searchable(
      visibleText(
        markdownToHtml(markdown, { features: { smartPunctuation: false, math: false } }).html,
      ),
    );
    for (const passage of passagesIn(file, records)) {
      if (passage.text.trim() === '') continue;
      checked[passage.kind] += 1;
      const name = `${passage.kind} ${passage.uuid} of ${session}`;
      if (!holds(searchable(onPages.get(passage.uuid) ?? ''), passage))
        missing.push(`page: ${name}`);
      if (!holds(exported, passage)) missing.push(`Markdown: ${name}`);
    }
  }
  return { checked, missing };
}
