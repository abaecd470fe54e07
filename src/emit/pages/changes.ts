// The pages of a session's net diff: one for all of it, and one for what led up to each commit.
import { editsOf, type FileEdit } from '../../archive/changes/edits.ts';
import { netChange, type NetChange } from '../../archive/changes/net.ts';
import { changesRoutes, partFinder, partsOf, UNCOMMITTED } from '../../archive/changes/parts.ts';
import { reasonsOf } from '../../archive/changes/reasons.ts';
import { commitUrl } from '../../archive/forge.ts';
import type { OpenSession } from '../../archive/open.ts';
import { countChanges, hunksText, type LineCounts } from '../../model/hunks.ts';
import { fileAnchor } from '../../model/path-routes.ts';
import { routes } from '../../model/routes.ts';
import type { Item } from '../../model/transcript.ts';
import { excerptOf } from '../../transcript/title.ts';
import { compare, runsOf } from '../../util/collections.ts';
import { pathFrom } from '../../util/paths.ts';
import { omissionOf, patchOf } from '../patch.ts';
import type { Output, PageBase, Paging } from './types.ts';

interface Said {
  route: string;
  text: string;
}

/** Calls that one prompt led to, and that the same words came before. */
export interface Cause {
  prompt: Said | undefined;
  words: Said | undefined;
  calls: string[];
}

export interface ShownHunk {
  text: string;
  /** Lines that are too many for a page. The call has them. */
  linesCut: number;
  causes: Cause[];
}

export interface ShownFile extends LineCounts, Pick<NetChange, 'isNew' | 'gap'> {
  name: string;
  anchor: string;
  omission: string | undefined;
  hunks: ShownHunk[];
}

export interface ChangesPage extends PageBase, Paging {
  kind: 'changes';
  session: { id: string; title: string; assistant: string };
  /** The whole, and then each part that has a page. */
  parts: { route: string; label: string; hash?: string | undefined; isCurrent: boolean }[];
  /** The commits that the shown changes led up to. */
  commits: { hash: string; subject: string; route: string; url: string | undefined }[];
  /** On the first page, every file, with the route of the page that it starts on. */
  contents: (Omit<ShownFile, 'hunks'> & { route: string | undefined })[];
  files: ShownFile[];
}

/** In characters. Even text that does not compress then keeps a page under 250 kB. */
const FULL_PAGE = 180_000;
const LONGEST_HUNK = 60_000;
const MARKUP_PER_HUNK = 600;
const MOST_CAUSES = 8;

class ChangePages {
  private readonly reasons;

  constructor(private readonly open: OpenSession) {
    this.reasons = reasonsOf(open.transcript);
  }

  private said(item: Item | undefined): Said | undefined {
    const address = item && this.open.addresses.get(item);
    return address && { route: routes.message(address), text: excerptOf(item) };
  }

  private causesOf(edits: FileEdit[]): Cause[] {
    const reasonOf = ({ call }: FileEdit) => this.reasons.get(call);
    return runsOf(edits, (edit) => reasonOf(edit)?.words ?? reasonOf(edit)?.prompt)
      .slice(-MOST_CAUSES)
      .map((same) => ({
        prompt: this.said(reasonOf(same[0])?.prompt),
        words: this.said(reasonOf(same[0])?.words),
        calls: same.slice(-MOST_CAUSES).map(({ address }) => routes.message(address)),
      }));
  }

  shown(change: NetChange, omission: string | undefined): ShownFile {
    const { path, isNew, gap } = change;
    const hunks = change.hunks.map(({ header, lines, edits }) => {
      let room = LONGEST_HUNK;
      const kept = lines.filter((line) => (room -= line.length + 1) >= 0);
      return {
        text: hunksText([{ header, lines: kept }]),
        linesCut: lines.length - kept.length,
        causes: this.causesOf(edits),
      };
    });
    const name = pathFrom(this.open.session.directory, path);
    return {
      name,
      anchor: fileAnchor(path),
      isNew,
      gap,
      omission,
      hunks,
      ...countChanges(change.hunks),
    };
  }

  pages(part: string | undefined, parts: string[], files: ShownFile[]): ChangesPage[] {
    const { session } = this.open;
    const { id, title, assistant, work } = session;
    const filled = paginate(files);
    const routeOf = routes.changes(id, part);
    const pageRoutes = filled.map((_, at) => routeOf(at + 1));
    const starts = new Map(
      filled
        .flatMap((some, at) => some.map(({ anchor }) => [anchor, pageRoutes[at]] as const))
        .reverse(),
    );
    const subjectOf = (hash: string) =>
      work.commits.find((commit) => commit.hash === hash)?.subject ?? '';
    const partRoute = changesRoutes(session);
    const choices = (parts.length > 1 ? [undefined, ...parts] : []).map((one) => ({
      route: partRoute(one) ?? '',
      label:
        one === undefined
          ? 'The whole session'
          : one === UNCOMMITTED
            ? 'After the last commit'
            : subjectOf(one),
      hash: one === UNCOMMITTED ? undefined : one,
      isCurrent: one === part,
    }));
    const commits = work.commits
      .filter(({ hash }) => hash === (part ?? (parts.length > 1 ? undefined : parts[0])))
      .map((commit) => ({
        hash: commit.hash,
        subject: commit.subject,
        route: routes.message(commit.address),
        url: commitUrl(session, commit),
      }));
    return filled.map((some, at) => ({
      kind: 'changes',
      route: routeOf(at + 1),
      title: `Changes in “${title}”`,
      page: at + 1,
      routes: pageRoutes,
      session: { id, title, assistant },
      parts: choices,
      commits,
      contents:
        at > 0 ? [] : files.map((file) => ({ ...file, hunks: [], route: starts.get(file.anchor) })),
      files: some,
    }));
  }
}

/** A long file goes on over the next page. */
function paginate(files: ShownFile[]): ShownFile[][] {
  const pages: ShownFile[][] = [[]];
  let weight = 0;
  for (const file of files) {
    for (const hunk of file.hunks) {
      const own = hunk.text.length + MARKUP_PER_HUNK * hunk.causes.length;
      if (weight > 0 && weight + own > FULL_PAGE) {
        pages.push([]);
        weight = 0;
      }
      weight += own;
      const page = pages.at(-1) ?? [];
      if (page.at(-1)?.anchor !== file.anchor) page.push({ ...file, hunks: [] });
      page.at(-1)?.hunks.push(hunk);
    }
  }
  return pages;
}

export function addChanges(open: OpenSession, output: Required<Output>): void {
  const { id, directory, work } = open.session;
  const parts = partsOf(work);
  if (parts.length === 0) return;
  const byFile = [...editsOf(open)].sort(([a], [b]) => compare(a, b));
  const changesIn = (isWanted: (edit: FileEdit) => boolean) =>
    byFile.flatMap(([path, all]) => {
      const edits = all.filter((edit) => !edit.isAbandoned && isWanted(edit));
      return edits.length > 0 ? { change: netChange(path, edits), all } : [];
    });

  const writer = new ChangePages(open);
  const whole = changesIn(() => true).map(({ change, all }) => ({
    change,
    omission: omissionOf(change, all, directory),
  }));
  output.files.set(routes.patch(id), patchOf(id, directory, whole));
  output.pages.push(
    ...writer.pages(
      undefined,
      parts,
      whole.map(({ change, omission }) => writer.shown(change, omission)),
    ),
  );
  const partAt = partFinder(work);
  for (const part of parts.length > 1 ? parts : []) {
    const files = changesIn(({ call }) => partAt(call.time) === part).map(({ change }) =>
      writer.shown(change, undefined),
    );
    output.pages.push(...writer.pages(part, parts, files));
  }
}
