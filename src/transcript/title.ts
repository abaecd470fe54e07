import type { Agent } from '../agents/agent.ts';
import { planOf } from '../model/actions.ts';
import type { StoredRecord } from '../model/records.ts';
import type { AgentMessage, Item, Prompt } from '../model/transcript.ts';
import { distinctWords } from '../search/rows.ts';
import { foldedWords } from '../search/words.ts';
import { shorten } from '../util/text.ts';
import { EXCERPT_LENGTH, proseExcerpt } from './excerpt.ts';
import { commitsOf, pullRequestsOf } from './git.ts';

const TITLE_LENGTH = 90;

export function givenTitle(agent: Agent, main: StoredRecord[]): string | null {
  return shorten(agent.titleOf(main) ?? '', TITLE_LENGTH) || null;
}

export function promptText({ command, text }: Prompt): string {
  return command ? `${command} ${text}`.trimEnd() : text;
}

/** What was typed around a long paste says more than the paste's first lines do. */
function ownWords(prompt: Prompt): string {
  const typed = prompt.pieces?.flatMap(({ text, isPasted }) => (isPasted ? [] : text)).join(' … ');
  return typed || promptText(prompt);
}

/** What a list finds a prompt by. What was typed comes first, so that no paste crowds it out. */
export function promptWords(prompt: Prompt | AgentMessage): string {
  return distinctWords(
    prompt.kind === 'message' ? prompt.text : `${ownWords(prompt)} ${promptText(prompt)}`,
  );
}

/** A plan by its heading, or else by its first words. */
function planTitle(plan: string): string {
  return proseExcerpt(/^#+ .+/m.exec(plan)?.[0] ?? plan);
}

/** A prompt in one line: a slash command with its arguments, and a plan by its heading. */
export function promptTitle(prompt: Prompt | AgentMessage, length = TITLE_LENGTH): string {
  if (prompt.kind === 'message') return shorten(proseExcerpt(prompt.text), length);
  const text = prompt.isPlan
    ? planTitle(prompt.text)
    : withoutMarkdown(ownWords(prompt).replace(/^\s*#+ /, ''));
  return shorten(text, length) || (prompt.images.length > 0 ? 'An image' : 'An attachment');
}

/** Greetings, assent, and what people type into the wrong window. */
const SMALL_TALK = new Set(
  `hi hey hello hallo there how are claude good morning thanks thank you ok okay yes yeah yep no sure please
  let s us discuss go on ahead do it continue resume again try test testing ping ls l cd pwd clear exit quit git status`.split(
    /\s+/,
  ),
);

/** "Yes, go ahead", which asks for nothing of its own. */
export function isSmallTalk({ text, command }: Prompt): boolean {
  return (
    !command &&
    foldedWords(text.slice(0, 200)).every((word) => SMALL_TALK.has(word) || word === 'y')
  );
}

/** Whether a prompt tells what the session is about. A bare command, "hi" or "ls" does not. */
export function saysSomething({ text, ...item }: Prompt | AgentMessage): boolean {
  const words = foldedWords(text.slice(0, 200).replace(/ -[a-z]+\b/gi, ''));
  if ('command' in item && item.command) return words.length > 0;
  return (
    words.some((word) => !SMALL_TALK.has(word)) && (words.length > 1 || text.trim().length > 8)
  );
}

/** A title from what a session did, for one in which no prompt says anything. */
export function titleFromWork(items: Item[]): string | undefined {
  const actions = items.flatMap((item) => (item.kind === 'call' ? item.action : []));
  const runs = actions.filter((action) => action.kind === 'run');
  const [first] = items;
  const titles = [
    ...actions.flatMap((action) => planOf(action) ?? []).map(planTitle),
    ...runs.flatMap(pullRequestsOf).map(({ title }) => title),
    ...runs.flatMap(commitsOf).map(({ subject }) => subject),
    ...runs.flatMap(pullRequestsOf).map(({ number }) => `Pull request #${number}`),
    // A session that opens with no prompt was started by a schedule, or with a file alone.
    first?.kind === 'notice' &&
    ['hook', 'other'].includes(first.notice) &&
    !items.some(({ kind }) => kind === 'prompt')
      ? first.text || first.label
      : '',
  ];
  return shorten(titles.find(Boolean) ?? '', TITLE_LENGTH) || undefined;
}

export function tagsOf(records: StoredRecord[]): string[] {
  const tag = records.findLast((record) => record.type === 'tag')?.tag?.trim();
  return tag ? [tag] : [];
}

/** Bold text, code, a heading or a list. A prompt with none is not Markdown, and stays as typed. */
const MARKDOWN_MARKS = /\*\*\w[^*\n]{0,200}\*\*|`[^`\n]{1,200}`|^(?:#{1,6} \S|```|[-*] \S)/m;

function withoutMarkdown(typed: string): string {
  return MARKDOWN_MARKS.test(typed.slice(0, 2000))
    ? proseExcerpt(typed)
    : shorten(typed, EXCERPT_LENGTH);
}

export function excerptOf(item: Item): string {
  if (item.kind === 'call')
    return item.action.kind === 'plan' ? planTitle(item.action.text ?? '') : item.name;
  if (item.kind === 'notice') return item.label;
  if (item.kind !== 'prompt') return proseExcerpt(item.text);
  return (item.isPlan ? proseExcerpt : withoutMarkdown)(ownWords(item)) || promptTitle(item);
}
