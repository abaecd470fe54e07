// A document's text as its page shows it, with its links to headings and to other documents.
import Slugger, { slug } from 'github-slugger';
import type { Nodes } from 'mdast';
import { mdxToMdast } from 'satteri';
import { linkTarget } from '../../archive/artefacts/links.ts';
import { isMarkdown, splitHeading, type ArtefactSummary } from '../../archive/artefacts/summary.ts';
import { versionsOf } from '../../archive/artefacts/versions.ts';
import type { OpenSession } from '../../archive/open.ts';
import { READERS_ORIGIN } from '../../model/downloads.ts';
import { extensionOf } from '../../util/paths.ts';
import { cleanText, unixLines, withoutMarks } from '../../util/text.ts';
import { element } from '../mdx/element.ts';
import type { Relink } from '../prose/inert.ts';
import { fence } from '../prose/literal.ts';
import { MDX_FEATURES, nodesOf, nodeText } from '../prose/nodes.ts';
import { inertProse } from '../prose/prose.ts';

export interface Body {
  /** A link within the site is `READERS_ORIGIN` and a route, since prose holds only whole addresses. */
  mdx: string;
  /** The id of each heading in the MDX, in order. */
  headings: string[];
  /** The document is too long, so only its start is shown. */
  isCut: boolean;
}

const SHOWN_CHARACTERS = 150_000;

/** The ids that the page has for its own parts, and the empty one. */
const TAKEN_ID = /^(?:main|history|elsewhere|cite-heading|v-.*|)$/;

/** Anything but Markdown and Mermaid, HTML and SVG too, is shown as source. */
function sourceMdx(path: string, text: string): string {
  const extension = extensionOf(path);
  if (extension === 'mmd' || extension === 'mermaid') return fence(text.trimEnd(), 'mermaid');
  return element('Code', {}, fence(text.trimEnd(), /^\w+$/.test(extension) ? extension : ''));
}

/** A document whose headings are known. It is written once those of all the others are too. */
interface Draft extends Omit<Body, 'mdx'> {
  write: (relink: Relink) => string;
  /** Each heading's id, by the fragment that GitHub would give it. */
  ids: Map<string, string>;
}

function draftOf({ path, title }: ArtefactSummary, whole: string): Draft {
  const text = unixLines(cleanText(whole.slice(0, SHOWN_CHARACTERS)));
  const [isCut, ids] = [whole.length > SHOWN_CHARACTERS, new Map<string, string>()];
  if (!isMarkdown(path)) return { write: () => sourceMdx(path, text), headings: [], ids, isCut };

  // The page's title replaces the document's heading, unless that would lose a word or a link.
  const { front, heading, rest } = splitHeading(text);
  const isTitle = heading !== undefined && withoutMarks(heading).trim() === title;
  const write = (relink: Relink) =>
    inertProse(isTitle ? `${front}\n${rest}` : text, { topHeading: 2, relink }).mdx;

  // With every link live, a heading has its own words and no link's address.
  const trial = write(() => READERS_ORIGIN);
  const tree = mdxToMdast(trial, { features: MDX_FEATURES, position: false });
  const slugger = new Slugger();
  if (isTitle) ids.set(slugger.slug(title), 'main');
  const headings = nodesOf<Nodes>(tree).flatMap((node) => {
    if (node.type !== 'heading') return [];
    const fragment = slugger.slug(nodeText(node));
    const id = TAKEN_ID.test(fragment) ? `${fragment}~` : fragment;
    ids.set(fragment, id);
    return id;
  });
  // Most documents have no link to resolve, and need not be written again.
  return { write: trial.includes(READERS_ORIGIN) ? write : () => trial, headings, ids, isCut };
}

/** The body of each of a session's artefacts whose last text is known. */
export function bodiesOf(open: OpenSession): Map<ArtefactSummary, Body> {
  const { artefacts, artefactRoot } = open.session;
  const drafts = new Map(
    artefacts.map((artefact) => {
      const text = versionsOf(open, artefact).at(-1)?.text;
      const draft = text === undefined ? undefined : draftOf(artefact, text);
      return [artefact.file, { artefact, draft }];
    }),
  );

  const routeTo = (file: string, fragment: string): string | undefined => {
    const own = drafts.get(file);
    if (!own) return Object.hasOwn(open.linked, file) ? open.linked[file] : undefined;
    const id = fragment && own.draft?.ids.get(slug(fragment));
    return own.artefact.route + (id ? `#${encodeURIComponent(id)}` : '');
  };

  const bodies = new Map<ArtefactSummary, Body>();
  for (const { artefact, draft } of drafts.values()) {
    if (!draft) continue;
    const mdx = draft.write((url) => {
      const { files, fragment } = linkTarget(url, artefact.file, artefactRoot);
      const [route] = files.flatMap((file) => routeTo(file, fragment) ?? []);
      // A link to a heading that this document lacks would lead nowhere.
      return route === undefined || route === artefact.route ? undefined : READERS_ORIGIN + route;
    });
    bodies.set(artefact, { mdx, headings: draft.headings, isCut: draft.isCut });
  }
  return bodies;
}
