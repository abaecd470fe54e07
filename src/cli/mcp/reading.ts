// The tools that answer with a text.
import { z } from 'zod';
import { findSession, type Archive } from '../../archive/archive.ts';
import { versionsOf } from '../../archive/artefacts/versions.ts';
import { contextOf } from '../../archive/context.ts';
import {
  citationOf,
  citedArtefact,
  messageFinder,
  type FoundMessage,
  type Unresolved,
} from '../../archive/notes/citation.ts';
import { openSession, wholeConversation, type OpenSession } from '../../archive/open.ts';
import { markdownAround, sessionMarkdown } from '../../emit/markdown/document.ts';
import type { Run } from '../../pipeline/run.ts';
import { StemmaError } from '../../util/errors.ts';
import { plural } from '../../util/format.ts';
import { shorten } from '../../util/text.ts';
import { listPage, PAGE_CHARACTERS, textPage } from './replies.ts';
import { offset, sessionId, tool, typed } from './tool.ts';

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

function missed({ fault, near }: Unresolved, otherwise: string): StemmaError {
  const hint = near.length > 0 ? ['Did you mean one of these?', ...near].join('\n  ') : otherwise;
  return new StemmaError(fault, { hint });
}

/** In the session's own files, or else in the inherited history that they lack. */
function findMessage(open: OpenSession, typedId: string): FoundMessage & { session: string } {
  const findIn = (id: string) =>
    messageFinder(open.transcriptOf(id))({ from: typedId, to: typedId });
  const inherited = () =>
    wholeConversation(open).find(({ item }) => item.anchor.startsWith(`m-${typedId}`))?.session;
  const own = findIn(open.session.id);
  const session = ('fault' in own && inherited()) || open.session.id;
  const found = session === open.session.id ? own : findIn(session);
  if ('fault' in found) throw missed(found, 'The search tool gives message ids.');
  return { ...(found.messages[0] as FoundMessage), session };
}

export const readSessionTool = tool(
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
    message: typed.optional().describe("Read around this message's id, or a unique prefix of it"),
    context: z.int().min(0).max(50).default(3).describe('How many messages on each side of it'),
    offset: offset.optional(),
  },
  ({ id, depth, message, context, offset }, archive, run) => {
    const open = openById(archive, run, id);
    const options = { ...DEPTHS[depth], cited: true };
    if (message === undefined) return textPage(sessionMarkdown(open, options), offset ?? 0);
    const found = findMessage(open, message);
    const holder = found.session === open.session.id ? open : openById(archive, run, found.session);
    const text = markdownAround(holder, found, context, options);
    // A long neighbour must not push the message off the first page.
    const at = text.indexOf(citationOf(found.session, found.item.anchor));
    return textPage(text, offset ?? (at > PAGE_CHARACTERS / 2 ? at : 0));
  },
);

export const readArtefactTool = tool(
  'read_artefact',
  "Read a document or plan that a session wrote or edited, at any version. Without a path, lists the session's documents.",
  {
    id: sessionId,
    path: typed.optional().describe("From the session's launch directory"),
    version: z.int().min(1).optional().describe('1 is the oldest. The default is the latest'),
    offset: offset.default(0),
  },
  ({ id, path, version, offset }, archive, run) => {
    const open = openById(archive, run, id);
    const { artefacts } = open.session;
    if (path === undefined) {
      const rows = artefacts.map(({ path, title, time }) => ({ path, title, time }));
      return listPage('artefacts', rows.slice(offset), offset, rows.length);
    }
    const cited = citedArtefact({ ...findSession(archive, id), hasWithdrawals: false }, path);
    if ('fault' in cited) throw missed(cited, 'It has none.');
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
      `[[artefact:${open.session.id}/${shorten(cited.path, 1000)}]]`,
      `version ${number} of ${versions.length}`,
      `${ORIGINS[chosen.origin]} ${citationOf(address.session, address.anchor)}`,
      ...(branch === undefined ? [] : ['on a branch that was abandoned']),
    ];
    return [heading.join(', '), ...textPage(chosen.text, offset)];
  },
);
