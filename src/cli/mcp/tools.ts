// The tools of the MCP server.
import { z } from 'zod';
import {
  addressedSessions,
  familyAround,
  findSession,
  type Archive,
} from '../../archive/archive.ts';
import { versionsOf } from '../../archive/artefacts/versions.ts';
import { contextOf } from '../../archive/context.ts';
import type { FoundMessage, Unresolved } from '../../archive/messages.ts';
import { citedArtefact, messageFinder } from '../../archive/notes/citation.ts';
import { openSession, wholeConversation, type OpenSession } from '../../archive/open.ts';
import { describeEvidence } from '../../emit/lineage/words.ts';
import { markdownAround, sessionMarkdown } from '../../emit/markdown/document.ts';
import { citationOf, pathInCitation, splitTarget } from '../../model/routes.ts';
import { siteAddresses } from '../../pipeline/address.ts';
import { filteredCatalogue } from '../../pipeline/query/answers.ts';
import { listedBest, listedHits } from '../../pipeline/query/listed-hits.ts';
import { whyNoSession } from '../../pipeline/query/no-match.ts';
import { searchStore } from '../../pipeline/query/search.ts';
import type { Run } from '../../pipeline/run.ts';
import { why } from '../../pipeline/why/why.ts';
import { ORDERS } from '../../search/hits.ts';
import { StemmaError } from '../../util/errors.ts';
import { withHome } from '../../util/files.ts';
import { plural } from '../../util/format.ts';
import { didYouMean } from '../../util/nearest.ts';
import { shorten } from '../../util/text.ts';
import { FILTER_HELP } from '../options.ts';
import { fittingRows, listPage, PAGE_CHARACTERS, textPage, tool } from './replies.ts';

const shortText = z.string().max(1000);
const sessionId = shortText.describe("A session's id, a unique prefix of it, or its address");
const offset = z.int().min(0).describe('Where to go on, as the last reply gave it');

const filters = {
  directory: shortText.optional().describe(FILTER_HELP.directory),
  author: shortText.optional().describe(FILTER_HELP.author),
  source: shortText.optional().describe(FILTER_HELP.source),
  tag: shortText.optional().describe(FILTER_HELP.tag),
  since: shortText.optional().describe(FILTER_HELP.since),
  until: shortText.optional().describe(FILTER_HELP.until),
};

const paging = { limit: z.int().min(1).max(100).default(20), offset: offset.default(0) };

const searchTool = tool(
  'search',
  "Find messages, notes, artefacts, commits and sessions in the team's archive. `best` is ranked, and says which words each result is `missing`; `hits` and `total` are only the messages with every word as typed. Each has an excerpt, a citation for a note, and the session and message ids that read_session takes.",
  {
    query: shortText.describe(
      'What you remember, in any words; or a path, a hash or an id. Quotes demand a phrase',
    ),
    ...filters,
    order: z.enum(ORDERS).default('relevance'),
    ...paging,
  },
  async ({ query, offset, limit, ...rest }, archive, run) => {
    const wanted = { ...rest, words: query, limit: offset + limit };
    const found = await searchStore(run, archive, wanted);
    const { hits, total, best, hasMore, corrections, whyNone } = found;
    const ranked = listedBest(run.workspace, best.slice(offset));
    const shown = fittingRows(ranked, PAGE_CHARACTERS / 2);
    const goesOn = hasMore || shown.length < ranked.length;
    const beside = {
      best: shown,
      ...(goesOn && { best_next_offset: offset + shown.length }),
      corrections,
      hint: whyNone,
    };
    return listPage('hits', listedHits(run.workspace, hits.slice(offset)), offset, total, beside);
  },
);

const listSessionsTool = tool(
  'list_sessions',
  'List sessions, the newest first, with their titles, authors, directories, dates and parents. As in sessions.json, those that hold only subagents or memory files are left out; search finds them.',
  { ...filters, ...paging },
  ({ offset, limit, ...chosen }, archive, { workspace }) => {
    const { sessions } = filteredCatalogue(workspace, archive, chosen);
    const rows = sessions.slice(offset, offset + limit);
    const hint = whyNoSession(archive, chosen);
    return listPage('sessions', rows, offset, sessions.length, { hint });
  },
);

const lineageTool = tool(
  'lineage',
  "A session's ancestors and descendants (forks, continuations and plan hand-offs), each after its parent, with the evidence for each link.",
  { id: sessionId, offset: paging.offset },
  ({ id: typedId, offset }, archive) => {
    const session = findSession(archive, splitTarget(typedId)[0]);
    const { members } = familyAround(archive, session);
    const relations = new Map([[session.id, 'self']]);
    for (const { id, parent } of members)
      if (parent && relations.has(parent.id)) relations.set(id, 'descendant');
    for (const { id, parent } of members.toReversed())
      if (parent && ['self', 'ancestor'].includes(relations.get(id) ?? ''))
        relations.set(parent.id, 'ancestor');

    const sessions = addressedSessions(archive);
    const rows = members.flatMap(({ id, title, startedAt, state, parent }) => {
      const [relation, reason] = [relations.get(id), sessions.get(id)?.descent.reason];
      const link = parent && { ...parent, reason: reason && describeEvidence(reason) };
      return relation ? { id, relation, title, startedAt, state, parent: link } : [];
    });
    return listPage('sessions', rows.slice(offset), offset, rows.length);
  },
);

const whyTool = tool(
  'why',
  'Find the calls behind a commit, a pull request, a file or some of its lines, with the prompt and the reason that was given. Lines are matched by their content, so it works after a rebase. The best match comes first.',
  {
    target: shortText.describe(
      "A commit's hash, a pull request's address or #N, a file, or FILE:LINE[-LINE] in the working copy",
    ),
    directory: shortText
      .optional()
      .describe("Where a relative path starts. The default is the server's own folder"),
  },
  ({ target, directory = '.' }, archive, { workspace }) => {
    const { matches, whyNone } = why(workspace, archive, target, withHome(directory));
    const best = fittingRows(matches, PAGE_CHARACTERS);
    return [JSON.stringify({ total: matches.length, matches: best, hint: whyNone })];
  },
);

const DEPTHS = {
  conversation: { tools: false, thinking: false },
  tools: { tools: true, thinking: false },
  everything: { tools: true, thinking: true },
};

const ORIGINS = {
  call: 'as written by',
  found: 'as it was before',
  outside: 'as changed outside the session before',
};

function openById(archive: Archive, { workspace }: Run, id: string): OpenSession {
  const session = findSession(archive, id);
  if (!session.isWithdrawn) return openSession(workspace.store, contextOf(archive, session));
  throw new StemmaError(`Session ${session.id} was withdrawn.`, {
    hint: 'Its text is gone. The lineage tool still names its relatives.',
  });
}

function notFoundError({ fault, near }: Unresolved, otherwise: string): StemmaError {
  return new StemmaError(fault, { hint: didYouMean(near, otherwise) });
}

/** Looks in the session's own files, and then in inherited history that only an ancestor holds. */
function findMessage(open: OpenSession, typedId: string): FoundMessage & { session: string } {
  const findIn = (id: string) =>
    messageFinder(open.transcriptOf(id))({ from: typedId, to: typedId });
  const inherited = () =>
    wholeConversation(open).find(({ item }) => item.anchor.startsWith(`m-${typedId}`))?.session;
  const own = findIn(open.session.id);
  const session = ('fault' in own && inherited()) || open.session.id;
  const found = session === open.session.id ? own : findIn(session);
  if ('fault' in found) throw notFoundError(found, 'The search tool gives message ids.');
  return { ...(found.messages[0] as FoundMessage), session };
}

const readSessionTool = tool(
  'read_session',
  'Read a session as Markdown, with the history that it inherited, or only the part around one message. Each message follows its citation.',
  {
    id: sessionId,
    depth: z
      .enum(['conversation', 'tools', 'everything'])
      .default('conversation')
      .describe(
        'conversation: prompts and replies. tools: also tool calls and subagents. everything: also thinking',
      ),
    message: shortText
      .optional()
      .describe("Read around this message's id, or a unique prefix of it"),
    context: z.int().min(0).max(50).default(3).describe('How many messages on each side of it'),
    offset: offset.optional(),
  },
  ({ id: target, depth, message: named, context, offset }, archive, run) => {
    const [id, addressed] = splitTarget(target);
    const message = named ?? addressed;
    const open = openById(archive, run, id);
    const options = { ...DEPTHS[depth], cited: true, addresses: siteAddresses(run.workspace) };
    if (message === undefined) return textPage(sessionMarkdown(open, options), offset ?? 0);
    const found = findMessage(open, message);
    const holder = found.session === open.session.id ? open : openById(archive, run, found.session);
    const text = markdownAround(holder, found, context, options);
    // A long neighbour must not push the message off the first page.
    const at = text.indexOf(citationOf(found.session, found.item.anchor));
    return textPage(text, offset ?? (at > PAGE_CHARACTERS / 2 ? at : 0));
  },
);

const readArtefactTool = tool(
  'read_artefact',
  "Read a document or plan that a session wrote or edited, at any version. Without a path, lists the session's documents.",
  {
    id: sessionId,
    path: shortText.optional().describe("From the session's launch directory"),
    version: z.int().min(1).optional().describe('1 is the oldest. The default is the latest'),
    offset: offset.default(0),
  },
  ({ id: target, path, version, offset }, archive, run) => {
    const [id] = splitTarget(target);
    const open = openById(archive, run, id);
    const { artefacts } = open.session;
    if (path === undefined) {
      const rows = artefacts.map(({ path, title, time }) => ({ path, title, time }));
      return listPage('artefacts', rows.slice(offset), offset, rows.length);
    }
    const cited = citedArtefact({ ...findSession(archive, id), hasWithdrawals: false }, path);
    if ('fault' in cited) throw notFoundError(cited, 'It has none.');
    const versions = artefacts.flatMap((one) =>
      one.route === cited.route ? versionsOf(open, one) : [],
    );
    const number = version ?? versions.length;
    const chosen = versions[number - 1];
    if (chosen?.text === undefined) {
      const known = versions.flatMap(({ text }, at) => (text === undefined ? [] : at + 1));
      throw new StemmaError(
        chosen
          ? `The session did not record enough to rebuild version ${number}.`
          : `That document has ${plural(versions.length, 'version')}.`,
        {
          hint:
            known.length > 0
              ? `These can be read: ${known.join(', ')}.`
              : 'Its edits are in read_session, at the depth "tools".',
        },
      );
    }
    const { address, branch } = chosen.change;
    const heading = [
      `[[artefact:${open.session.id}/${shorten(pathInCitation(cited.path), 1000)}]]`,
      `version ${number} of ${versions.length}`,
      `${ORIGINS[chosen.origin]} ${citationOf(address.session, address.anchor)}`,
      ...(branch === undefined ? [] : ['on a branch that was abandoned']),
    ];
    return [heading.join(', '), ...textPage(chosen.text, offset)];
  },
);

export const TOOLS = [
  searchTool,
  listSessionsTool,
  readSessionTool,
  lineageTool,
  whyTool,
  readArtefactTool,
];
