// From a commit, a pull request, a file or its lines to the calls behind it, and their reasons.
import { resolve } from 'node:path';
import type { Archive, Session } from '../../archive/archive.ts';
import { partFinder } from '../../archive/changes/parts.ts';
import { reasonsOf } from '../../archive/changes/reasons.ts';
import { contextOf } from '../../archive/context.ts';
import { openSession, type OpenSession } from '../../archive/open.ts';
import { routes, type MessageAddress } from '../../model/routes.ts';
import { readCheckout } from '../../sources/checkout.ts';
import { promptText } from '../../transcript/title.ts';
import { compare, groupBy, sum } from '../../util/collections.ts';
import { isWithin } from '../../util/files.ts';
import { plural } from '../../util/format.ts';
import { shorten } from '../../util/text.ts';
import { linker } from '../address.ts';
import { Repository } from '../git/repository.ts';
import type { Workspace } from '../workspace.ts';
import { distinctiveLines, isSameFile, matchLines } from './lines.ts';
import { linesAddedBy, targetOf, type Lines, type Target } from './target.ts';

export interface WhyMatch {
  session: string;
  /** Null for a pull request that was only linked to the session. */
  message: string | null;
  evidence: string;
  url: string;
  title: string;
  author: string;
  time: string | null;
  prompt: string | null;
  reason: string | null;
}

interface Lead {
  session: Session;
  address?: MessageAddress | undefined;
  time?: string | undefined;
  evidence: string;
}

const MOST_MATCHES = 10;
const QUOTED = 500;

class Inquiry {
  private readonly sessions: Session[];
  /** The working copy's name at its remote, which a fork keeps. */
  private readonly project: string | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly archive: Archive,
    private readonly folder: string,
  ) {
    const here = resolve(folder);
    const remote = isWithin(workspace.root, here) ? undefined : readCheckout(here)?.remote;
    this.project = remote?.toLowerCase().split('/').at(-1);
    this.sessions = [...archive.sessions.values()];
  }

  private open(session: Session): OpenSession {
    return openSession(this.workspace.store, contextOf(this.archive, session));
  }

  /** The sessions, without those known to be of another repository, which may have the same paths. */
  private get inProject(): Session[] {
    const { project } = this;
    return this.sessions.filter(
      ({ checkout }) =>
        !project || (checkout?.remote?.toLowerCase().endsWith(`/${project}`) ?? true),
    );
  }

  leadsTo(target: Target): Lead[] {
    if (target.kind === 'commit') return this.ofCommit(target.hash);
    if (target.kind === 'file') return this.ofFile(target.path);
    if (target.kind === 'lines') return this.ofLines([target]);
    const leads = this.sessions.flatMap((session) =>
      session.work.pullRequests
        .filter(
          ({ number, url }) =>
            number === target.number &&
            url.toLowerCase().startsWith(target.url?.toLowerCase() ?? '') &&
            (target.url !== undefined || url.toLowerCase().includes(`/${this.project ?? ''}/`)),
        )
        .map(({ address, time, url }) => ({
          session,
          address,
          time,
          evidence: `${address ? 'opened' : 'is linked to'} ${url}`,
        })),
    );
    return leads.sort((a, b) => Number(!a.address) - Number(!b.address));
  }

  private ofCommit(hash: string): Lead[] {
    const commits = this.sessions.flatMap((session) =>
      session.work.commits.map((commit) => ({ ...commit, session })),
    );
    const same = commits.filter((one) => one.hash.startsWith(hash) || hash.startsWith(one.hash));
    if (same.length > 0)
      return same.map((one) => ({ ...one, evidence: `made the commit ${one.hash}` }));

    // A rebase keeps the subject and the lines, and a squash at least the lines.
    const subject = new Repository(this.folder).ask(
      'log',
      '-1',
      '--no-show-signature',
      '--format=%s',
      `${hash}^{commit}`,
    );
    const writers = this.ofLines(linesAddedBy(hash, this.folder));
    const rebased = commits.filter(
      (one) =>
        one.subject === subject &&
        writers.some(
          ({ session, time }) =>
            session === one.session && partFinder(session.work)(time) === one.hash,
        ),
    );
    return [
      ...rebased.map((one) => ({
        ...one,
        evidence: `made ${one.hash}, with the same subject and lines`,
      })),
      ...writers,
    ];
  }

  /** The session that changed it most comes first. */
  private ofFile(path: string): Lead[] {
    const leads = this.inProject.flatMap((session) => {
      const edits = session.work.files
        .filter((file) => isSameFile(session, file.path, path))
        .flatMap(({ accesses }) =>
          accesses.flatMap(({ change, ...where }) => (change ? { ...change, ...where } : [])),
        );
      const [added, removed] = [sum(edits, (one) => one.added), sum(edits, (one) => one.removed)];
      const evidence = `made ${plural(edits.length, 'edit')} to the file, +${added} −${removed}`;
      return edits
        .slice(0, 1)
        .map(({ address, time }) => ({ session, address, time, evidence, size: added + removed }));
    });
    return leads.sort((a, b) => b.size - a.size);
  }

  /** Of calls that match equally, the earliest wrote the text and the others wrote it again. */
  private ofLines(files: Lines[]): Lead[] {
    const total = sum(files, (file) => distinctiveLines(file).length);
    const leads = (total > 0 ? this.inProject : []).flatMap((session) => {
      const own = files.filter(({ path }) =>
        session.work.files.some(
          (file) =>
            file.accesses.some(({ change }) => change) && isSameFile(session, file.path, path),
        ),
      );
      const open = own.length > 0 ? this.open(session) : undefined;
      return (open ? own.flatMap((file) => matchLines(open, file)) : []).map(
        ({ edit, lines, score }) => {
          const what = total === 1 ? 'the line' : `${lines} of the ${total} distinctive lines`;
          const evidence = `wrote ${what}${edit.isAbandoned ? ', on a branch that was abandoned' : ''}`;
          return { session, address: edit.address, time: edit.call.time, evidence, score };
        },
      );
    });
    return leads.sort((a, b) => b.score - a.score || compare(a.time ?? '', b.time ?? ''));
  }

  explain(leads: Lead[]): WhyMatch[] {
    const link = linker(this.workspace);
    const matches = new Map<Lead, WhyMatch>();
    for (const [session, own] of groupBy(leads, (lead) => lead.session)) {
      const { transcript, addresses } = this.open(session);
      const reasons = new Map(
        [...reasonsOf(transcript)].map(([call, reason]) => [
          addresses.get(call)?.anchor,
          { ...reason, call },
        ]),
      );
      for (const lead of own) {
        const { address, evidence, time } = lead;
        const { call, prompt, words } = (address && reasons.get(address.anchor)) ?? {};
        matches.set(lead, {
          session: session.id,
          message: call?.uuid ?? null,
          evidence,
          url: link(address ? routes.message(address) : routes.session(session.id)),
          title: session.title,
          author: session.author,
          time: time ?? session.startedAt,
          prompt: prompt ? shorten(promptText(prompt), QUOTED) : null,
          reason: words ? shorten(words.text, QUOTED) : null,
        });
      }
    }
    return leads.flatMap((lead) => matches.get(lead) ?? []);
  }
}

function whyUnknown(target: Target): string {
  const noSession = 'no session in the archive';
  if (target.kind === 'file') return `${noSession} has an edit of ${target.path}`;
  if (target.kind === 'commit') return `${noSession} records the commit ${target.hash}`;
  if (target.kind === 'pull-request')
    return `${noSession} is linked to pull request #${target.number}`;
  return distinctiveLines(target).length === 0
    ? 'the text is too common to tell who wrote it. Ask about a range of lines'
    : `${noSession} wrote this text with a file tool`;
}

/** `folder` is where a path starts from. `whyNone` says why there is no match. */
export function why(
  workspace: Workspace,
  archive: Archive,
  typed: string,
  folder: string,
): { matches: WhyMatch[]; whyNone?: string } {
  const target = targetOf(typed, folder);
  const inquiry = new Inquiry(workspace, archive, folder);
  const matches = inquiry.explain(inquiry.leadsTo(target).slice(0, MOST_MATCHES));
  return matches.length > 0
    ? { matches }
    : { matches, whyNone: `Not known: ${whyUnknown(target)}.` };
}
