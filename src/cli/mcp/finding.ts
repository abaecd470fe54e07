// The tools that answer with lists.
import { z } from 'zod';
import { addressedSessions, familyAround, findSession } from '../../archive/archive.ts';
import { describeEvidence } from '../../emit/lineage/words.ts';
import { filteredCatalogue, listedHits } from '../../pipeline/query/answers.ts';
import { searchStore } from '../../pipeline/query/search.ts';
import { ORDERS } from '../../search/hits.ts';
import { FILTER_HELP } from '../filters.ts';
import { listPage } from './replies.ts';
import { offset, sessionId, tool, typed } from './tool.ts';

const filters = {
  directory: typed.optional().describe(FILTER_HELP.directory),
  author: typed.optional().describe(FILTER_HELP.author),
  tag: typed.optional().describe(FILTER_HELP.tag),
  since: typed.optional().describe(FILTER_HELP.since),
  until: typed.optional().describe(FILTER_HELP.until),
};

const paging = { limit: z.int().min(1).max(100).default(20), offset: offset.default(0) };

export const searchTool = tool(
  'search',
  "Find messages in the team's past sessions. Each hit has an excerpt, a citation for a note, and the session and message ids that read_session takes.",
  {
    query: typed.describe(
      'Words that must all be in one message. Quote a phrase. There is no stemming',
    ),
    ...filters,
    order: z.enum(ORDERS).default('relevance'),
    ...paging,
  },
  async ({ query, offset, limit, ...rest }, archive, run) => {
    const wanted = { ...rest, words: query, limit: offset + limit };
    const { hits, total } = await searchStore(run, archive, wanted);
    return listPage('hits', listedHits(run.workspace, hits.slice(offset)), offset, total);
  },
);

export const listSessionsTool = tool(
  'list_sessions',
  'List sessions, the newest first, with their titles, authors, directories, dates and parents.',
  { ...filters, ...paging },
  ({ offset, limit, ...chosen }, archive, { workspace }) => {
    const { sessions } = filteredCatalogue(workspace, archive, chosen);
    return listPage('sessions', sessions.slice(offset, offset + limit), offset, sessions.length);
  },
);

export const lineageTool = tool(
  'lineage',
  "A session's ancestors and descendants (forks, continuations and plan hand-offs), each after its parent, with the evidence for each link.",
  { id: sessionId, offset: paging.offset },
  ({ id: typedId, offset }, archive) => {
    const session = findSession(archive, typedId);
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
