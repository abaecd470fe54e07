// A hand-off for a new session, as detailed as its size allows.
import type { OpenSession } from '../../archive/open.ts';
import { routes } from '../../model/routes.ts';
import { formatDate, formatNumber, plural } from '../../util/format.ts';
import { cleanText, shorten } from '../../util/text.ts';
import { edgeWords } from '../lineage/words.ts';
import { joinBlocks } from '../mdx/element.ts';
import { escapeInline, inlineCode, quoteLiteral } from '../prose/literal.ts';
import { inertProse } from '../prose/prose.ts';
import { briefFactsOf, type BriefFacts, type Quoted } from './facts.ts';

type Link = (route: string) => string;

/** A long text gets `detail` characters. A prompt gets a share, and a list a row for so many. */
const PROMPT_SHARE = 4;
const DETAIL_PER_ROW = 80;
const SHORTEST_CUT = 100;
const LONGEST_NAME = 200;

function name(text: string): string {
  return shorten(cleanText(text), LONGEST_NAME);
}

function origin({ session, ancestors: [known] }: OpenSession, link: Link): string[] {
  const { id, title, author, directory, branches, startedAt, descent } = session;
  const branch = branches.at(-1);
  const setting = [
    `Session [${id}](${link(routes.session(id))})`,
    escapeInline(name(author)),
    formatDate(startedAt),
    directory && `in ${inlineCode(name(directory))}`,
    branch && `on ${inlineCode(name(branch))}`,
  ];
  const parent = known
    ? `[${escapeInline(name(known.title))}](${link(routes.session(known.id))})`
    : 'a session that is not in the archive';
  return [
    `# Hand-off: ${escapeInline(name(title))}`,
    `${setting.filter(Boolean).join(', ')}.`,
    descent.parent ? `${edgeWords(descent.parent).origin} ${parent}.` : '',
  ];
}

function sections(facts: BriefFacts, detail: number, link: Link, whole: string): string[] {
  const { prompts, standing, todos, files, closing } = facts;
  const rows = 1 + Math.floor(detail / DETAIL_PER_ROW);
  const cut = ({ text, route }: Quoted, length: number, write: (text: string) => string) => {
    const most = SHORTEST_CUT + Math.floor(length);
    if (text.length <= most) return write(text);
    const start = text.slice(0, most).replace(/\s\S{0,30}$|[\ud800-\udbff]$/, '');
    return joinBlocks([write(`${start}…`), `[The rest](${link(route)})`]);
  };
  const prose = (quoted: Quoted) => cut(quoted, detail, (text) => inertProse(text).markdown);
  const prompt = (quoted: Quoted) =>
    cut(quoted, detail / PROMPT_SHARE, (text) => quoteLiteral(cleanText(text)));
  const list = (all: string[], write: (text: string) => string) =>
    [
      ...all.slice(0, rows).map((text) => `- ${write(text)}`),
      ...(all.length > rows ? [`- [${formatNumber(all.length - rows)} more](${whole})`] : []),
    ].join('\n');

  // The first prompt sets the task, and the latest say where it stands.
  const skipped = prompts.slice(1, Math.max(1, prompts.length - rows + 1));
  const asked = [
    ...prompts.slice(0, 1).map(prompt),
    skipped[0] ? `[${plural(skipped.length, 'prompt')} left out](${link(skipped[0].route)})` : '',
    ...prompts.slice(1 + skipped.length).map(prompt),
  ];
  const bodies: [heading: string | undefined, body: string | undefined][] = [
    ['Prompts', joinBlocks(asked)],
    [standing?.heading, standing && prose(standing)],
    ['Open to-dos', list(todos, (text) => `[ ] ${escapeInline(cleanText(text))}`)],
    ['Files changed', list(files, (path) => inlineCode(cleanText(path)))],
    ['Closing reply', closing && prose(closing)],
  ];
  return bodies.flatMap(([heading, body]) => (heading && body ? [`## ${heading}`, body] : []));
}

/** At most `bytes` long, provided that this leaves room for the line that names the whole. */
export function briefMarkdown(open: OpenSession, bytes: number, link: Link): string {
  const { id } = open.session;
  const facts = briefFactsOf(open);
  const pointer = `This is an extract. For the whole conversation, run \`stemma export ${id}\`.`;
  const head = [...origin(open, link), pointer];
  const document = (blocks: string[]) => `${joinBlocks(blocks)}\n`;
  const fits = (text: string) => Buffer.byteLength(text) <= bytes;

  let best = fits(document(head)) ? document(head) : document([pointer]);
  for (let low = 0, high = bytes * PROMPT_SHARE; low <= high;) {
    const detail = Math.floor((low + high) / 2);
    const text = document([...head, ...sections(facts, detail, link, link(routes.session(id)))]);
    if (fits(text)) [best, low] = [text, detail + 1];
    else high = detail - 1;
  }
  return best;
}
