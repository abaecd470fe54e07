// A hand-off: what a new session needs to know of an earlier one, as detailed as its size allows.
import { filesEdited } from '../archive/artefacts/changes.ts';
import { wholeConversation, type HistoryEntry, type OpenSession } from '../archive/open.ts';
import { changedFiles, wholePath } from '../archive/work.ts';
import { planOf, type PullRequest } from '../model/actions.ts';
import { routes } from '../model/routes.ts';
import type { Item } from '../model/transcript.ts';
import { describeEnding, endingOf } from '../transcript/ending.ts';
import { commitsOf, pullRequestsOf, withoutAmended, type Commit } from '../transcript/git.ts';
import { promptText } from '../transcript/title.ts';
import { openTodos } from '../transcript/todos.ts';
import { distinct, groupBy } from '../util/collections.ts';
import { formatDate, formatNumber, plural, shortHash } from '../util/format.ts';
import { pathFrom } from '../util/paths.ts';
import { cleanText, shorten } from '../util/text.ts';
import { presentCall } from './calls/present.ts';
import { edgeWords } from './lineage/words.ts';
import { siteLink, titleLink, type Linker } from './markdown/addresses.ts';
import { joinBlocks } from './mdx/element.ts';
import { escapeInline, inlineCode, quoteLiteral, safeUrl } from './prose/literal.ts';
import { withFewestEscapes } from './prose/unescape.ts';
import { Views } from './views.ts';

export interface Quoted {
  text: string;
  route: string;
}

export interface BriefFacts {
  pullRequests: PullRequest[];
  commits: Commit[];
  prompts: Quoted[];
  /** The latest plan or compaction summary. */
  planOrSummary: (Quoted & { heading: string }) | undefined;
  todos: string[];
  files: string[];
  /** How it ended, unless with an answer. */
  verdict: string | undefined;
  closing: Quoted | undefined;
}

function quoted({ item, session }: HistoryEntry, text: string): Quoted {
  return { text, route: `${routes.session(session)}#${item.anchor}` };
}

function planOrSummaryIn(item: Item): { heading: string; text: string } | undefined {
  if (item.kind === 'notice' && item.notice === 'summary')
    return { heading: 'Latest summary', text: item.text };
  if (item.kind === 'prompt' && item.isPlan) return { heading: 'Latest plan', text: item.text };
  const text = item.kind === 'call' ? planOf(item.action) : undefined;
  if (item.kind !== 'call' || !text) return undefined;
  const { outcome, status } = presentCall(item.action, null);
  const verdict = status === 'ok' ? outcome : status;
  return { heading: `Latest plan${verdict ? ` (${verdict})` : ''}`, text };
}

function briefFactsOf(open: OpenSession): BriefFacts {
  const { id, directory, work } = open.session;
  const live = wholeConversation(open).filter(({ abandoned }) => !abandoned);
  const calls = live.flatMap(({ item }) => (item.kind === 'call' ? item : []));
  const edited = calls.flatMap(({ action }) => filesEdited(action));
  const paths = [
    ...edited.map(({ path }) => wholePath(directory, path)),
    ...changedFiles(work).map(({ path }) => path),
  ];
  const ending = endingOf(live.map(({ item }) => item));
  const said = ending?.lastWords ?? ending?.item;
  // The session's work has what its subagents did too, and lacks what it inherited.
  const inherited = live.flatMap(({ item, session }) =>
    item.kind === 'call' &&
    item.action.kind === 'run' &&
    (session !== id || open.isBorrowed(item, open.transcript.main))
      ? item.action
      : [],
  );
  const pullRequests = [...inherited.flatMap(pullRequestsOf), ...work.pullRequests];

  return {
    pullRequests: [...groupBy(pullRequests, ({ url }) => url).values()].flatMap((same) =>
      same.slice(0, 1),
    ),
    commits: withoutAmended([...inherited.flatMap(commitsOf), ...work.commits]),
    prompts: live.flatMap((entry) => {
      const { item } = entry;
      if (item.kind === 'message' && entry === live[0])
        return quoted(entry, `${item.speaker ?? ''}: ${item.text}`);
      if (item.kind !== 'prompt') return [];
      const text = promptText(item).trim() || '(An image)';
      return quoted(entry, item.speaker === undefined ? text : `${item.speaker}: ${text}`);
    }),
    planOrSummary: live
      .flatMap((entry) => {
        const found = planOrSummaryIn(entry.item);
        return found ? { ...found, ...quoted(entry, found.text) } : [];
      })
      .at(-1),
    todos: openTodos(calls).map(({ text }) => text),
    files: distinct(paths).map((path) => pathFrom(directory, path)),
    verdict: ending && describeEnding(ending),
    closing: live.flatMap((entry) =>
      entry.item === said && said.kind === 'reply' ? quoted(entry, said.text) : [],
    )[0],
  };
}

/**
 * At a given `detail`, a long text gets that many characters, a prompt gets a quarter of them, and
 * a list gets one row for every 80.
 */
const PROMPT_SHARE = 4;
const DETAIL_PER_ROW = 80;
const SHORTEST_CUT = 100;
const LONGEST_NAME = 200;
/** The part of a hand-off that pull requests and commits may take, before all else. */
const GIT_SHARE = 1 / 2;

function name(text: string): string {
  return shorten(cleanText(text), LONGEST_NAME);
}

function origin({ session, ancestors: [known] }: OpenSession, link: Linker): string[] {
  const { id, title, author, directory, branches, startedAt, descent } = session;
  const branch = branches.at(-1);
  const setting = [
    `Session ${link(routes.home).startsWith('/') ? id : siteLink(id, link(routes.session(id)))}`,
    escapeInline(name(author)),
    formatDate(startedAt),
    directory && `in ${inlineCode(name(directory))}`,
    branch && `on ${inlineCode(name(branch))}`,
  ];
  const parent = known
    ? titleLink(name(known.title), link(routes.session(known.id)))
    : 'a session that is not in the archive';
  return [
    `# Hand-off: ${escapeInline(name(title))}`,
    `${setting.filter(Boolean).join(', ')}.`,
    descent.parent ? `${edgeWords(descent.parent).origin} ${parent}.` : '',
  ].map(withFewestEscapes);
}

function headed(bodies: [heading: string | undefined, body: string | undefined][]): string[] {
  return bodies.flatMap(([heading, body]) => (heading && body ? [`## ${heading}`, body] : []));
}

/** The latest `rows` pull requests and commits. Pull requests are the last to be left out. */
function gitSections({ pullRequests, commits }: BriefFacts, rows: number): string[] {
  const list = <Row>(all: Row[], most: number, write: (row: Row) => string) => {
    const earlier = Math.max(0, all.length - Math.max(0, most));
    const note = earlier > 0 ? [`${formatNumber(earlier)} earlier, left out`] : [];
    const lines = [...note, ...all.slice(earlier).map(write)];
    return lines.map((line) => withFewestEscapes(`- ${line.trimEnd()}`)).join('\n');
  };
  const pullRequest = ({ number, url, title = '' }: PullRequest) => {
    const address = safeUrl(url);
    return `${address ? `[#${number}](${address})` : `#${number}`} ${escapeInline(name(title))}`;
  };
  const commit = ({ hash, subject }: Commit) =>
    `${inlineCode(shortHash(hash))} ${escapeInline(name(subject))}`;
  return headed([
    ['Pull requests', list(pullRequests, rows, pullRequest)],
    ['Commits', list(commits, rows - pullRequests.length, commit)],
  ]);
}

function sections(
  facts: BriefFacts,
  detail: number,
  link: Linker,
  whole: string,
  views: Views,
): string[] {
  const { prompts, planOrSummary, todos, files, verdict, closing } = facts;
  const rows = 1 + Math.floor(detail / DETAIL_PER_ROW);
  const cut = ({ text, route }: Quoted, length: number, write: (text: string) => string) => {
    const most = SHORTEST_CUT + Math.floor(length);
    if (text.length <= most) return write(text);
    const start = text.slice(0, most).replace(/\s\S{0,30}$|[\ud800-\udbff]$/, '');
    return joinBlocks([write(`${start}…`), siteLink('The rest', link(route))]);
  };
  const prose = (quoted: Quoted) => cut(quoted, detail, (text) => views.prose(text).markdown);
  const prompt = (quoted: Quoted) =>
    cut(quoted, detail / PROMPT_SHARE, (text) => quoteLiteral(cleanText(text)));
  const list = (all: string[], write: (text: string) => string) =>
    [
      ...all.slice(0, rows).map((text) => withFewestEscapes(`- ${write(text)}`)),
      ...(all.length > rows
        ? [`- ${siteLink(`${formatNumber(all.length - rows)} more`, whole)}`]
        : []),
    ].join('\n');

  // The first prompt sets the task and the latest show its state, so the middle is left out.
  const skipped = prompts.slice(1, Math.max(1, prompts.length - rows + 1));
  const asked = [
    ...prompts.slice(0, 1).map(prompt),
    skipped[0]
      ? siteLink(`${plural(skipped.length, 'prompt')} left out`, link(skipped[0].route))
      : '',
    ...prompts.slice(1 + skipped.length).map(prompt),
  ];
  return headed([
    ['Prompts', joinBlocks(asked)],
    [planOrSummary?.heading, planOrSummary && prose(planOrSummary)],
    ['Open to-dos', list(todos, (text) => `[ ] ${escapeInline(cleanText(text))}`)],
    ['Files changed', list(files, (path) => inlineCode(cleanText(path)))],
    ['Ended with', verdict && withFewestEscapes(escapeInline(cleanText(verdict)))],
    [verdict ? 'Last reply before that' : 'Closing reply', closing && prose(closing)],
  ]);
}

/**
 * What `write` gives for the highest amount up to `most` that fits, to within a twentieth. Every
 * build writes a hand-off for each session, and most fit whole, so the most is tried first.
 */
function fullest(
  most: number,
  write: (amount: number) => string[],
  fits: (blocks: string[]) => boolean,
): string[] {
  let best: string[] = [];
  for (let [low, high, amount] = [0, most, most]; low <= high * (best.length > 0 ? 0.95 : 1);) {
    const blocks = write(amount);
    if (fits(blocks)) [best, low] = [blocks, amount + 1];
    else high = amount - 1;
    amount = Math.floor((low + high) / 2);
  }
  return best;
}

/** At most `bytes` long, unless even the line that points to the full export does not fit. */
export function briefMarkdown(
  open: OpenSession,
  bytes: number,
  link: Linker,
  views = new Views(open.session.directory),
): string {
  const { id } = open.session;
  const facts = briefFactsOf(open);
  const pointer = `This is an extract. For the whole conversation, run \`stemma export ${id}\`.`;
  const document = (blocks: string[]) => `${joinBlocks(blocks)}\n`;
  const sizeOf = (blocks: string[]) => Buffer.byteLength(document(blocks));
  const head = [...origin(open, link), pointer];
  if (sizeOf(head) > bytes) return document([pointer]);

  const git = fullest(
    facts.pullRequests.length + facts.commits.length,
    (rows) => gitSections(facts, rows),
    (blocks) => sizeOf(blocks) <= bytes * GIT_SHARE && sizeOf([...head, ...blocks]) <= bytes,
  );
  const rest = fullest(
    bytes * PROMPT_SHARE,
    (detail) => sections(facts, detail, link, link(routes.session(id)), views),
    (blocks) => sizeOf([...head, ...git, ...blocks]) <= bytes,
  );
  return document([...head, ...git, ...rest]);
}
