// Links a note to all that it points at: the archive, other notes and the images beside it.
import { slug } from 'github-slugger';
import { familyAround, type Archive } from '../../archive/archive.ts';
import type { Backlink } from '../../archive/context.ts';
import { neighboursOf, type Relative } from '../../archive/lineage/families.ts';
import type { Unresolved } from '../../archive/messages.ts';
import {
  citedArtefact,
  citedSession,
  type Citation,
  type Target,
} from '../../archive/notes/citation.ts';
import { IMAGE_EXTENSION, NOTE_EXTENSION, type Names } from '../../archive/notes/names.ts';
import { routes } from '../../model/routes.ts';
import { nearest } from '../../util/nearest.ts';
import { shorten } from '../../util/text.ts';
import type { Fault, Note } from './parse.ts';
import type { Quote } from './quotes.ts';
import { ABSOLUTE, decodeAddress, elementsOf, headingsOf, shownText, SLOT } from './tree.ts';

export interface Picture {
  route: string;
  width: number | undefined;
  height: number | undefined;
}

/** What a citation is shown as. Each kind has text and most a route, so it can be a plain link. */
export type SlotContent = { text: string; route?: string; hint?: string } & (
  | { kind: 'words' }
  | { kind: 'picture'; picture: Picture }
  | ({ kind: 'quote' } & Quote)
  | { kind: 'document'; excerpt: string; path: string }
  | { kind: 'lineage'; nodes: Relative[]; current: string; isWhole: boolean }
);

/** Of a family with more sessions than this, only the cited session's neighbours are drawn. */
const WHOLE_FAMILY = 24;

export interface LinkTargets {
  archive: Archive;
  notes: Names<Note>;
  /** The notes folder's other files. `picture` gives undefined for a file that is not an image. */
  files: Names<{ path: string; picture: () => Promise<Picture | undefined> }>;
  quotes: Map<Citation, Quote | Unresolved | undefined>;
}

export class LinkedNote {
  readonly slotContents: SlotContent[] = [];
  /** `pictures` and `routes` are keyed by the address as the note wrote it. */
  readonly pictures = new Map<string, Picture>();
  readonly routes = new Map<string, string>();
  /** The sessions that the note cites, with the part cited. The key only keeps out repeats. */
  readonly cited = new Map<string, { session: string; part: Omit<Backlink, 'note'> }>();
  readonly citedNotes = new Set<Note>();
  readonly faults: Fault[] = [];
  readonly warnings: Fault[] = [];

  constructor(
    readonly note: Note,
    private readonly targets: LinkTargets,
  ) {}

  async link(): Promise<this> {
    for (const citation of this.note.citations) {
      const { typed, line } = citation;
      const filled = await this.fill(citation);
      if ('fault' in filled) {
        this.faults.push({ line, message: `${typed}: ${filled.fault}`, near: filled.near });
      }
      this.slotContents.push('fault' in filled ? { kind: 'words', text: typed } : filled);
    }
    for (const { properties } of elementsOf(this.note.tree)) {
      const { src, href } = properties;
      if (typeof src === 'string' && !ABSOLUTE.test(src)) await this.linkImage(src);
      if (typeof href === 'string' && !ABSOLUTE.test(href)) await this.linkAddress(href);
    }
    return this;
  }

  private async fill(citation: Citation): Promise<SlotContent | Unresolved> {
    const { target, label, embedded, line } = citation;
    if (target.kind !== 'name') return this.toArchive(target, citation);
    const { name, heading } = target;
    if (!IMAGE_EXTENSION.test(name) && this.targets.files.find(name, this.note.path).length === 0) {
      const link = this.toNote(name, heading, line);
      return 'fault' in link ? link : { ...link, text: label ?? link.text };
    }
    // To Obsidian, a number after the bar is a width.
    const width = Number(/^(\d+)(?:x\d+)?$/.exec(label ?? '')?.[1] ?? 0);
    const text = width === 0 ? (label ?? name) : name;
    const found = await this.pictureAt(name, line);
    if (!found || !embedded) return { kind: 'words', text, route: found?.route };
    const picture = width === 0 ? found : { ...found, width, height: undefined };
    return { kind: 'picture', text, picture };
  }

  private toArchive(
    target: Exclude<Target, { kind: 'name' }>,
    citation: Citation,
  ): SlotContent | Unresolved {
    const { archive, quotes } = this.targets;
    const { label, embedded } = citation;
    const session = citedSession(archive, target.session);
    if ('fault' in session) return session;
    const { id, title } = session;
    const found = (content: SlotContent, parts: Omit<Backlink, 'note'>[] = [{}]): SlotContent => {
      for (const part of parts) this.cited.set(JSON.stringify([id, part]), { session: id, part });
      return { ...content, text: label ?? content.text };
    };

    if (target.kind === 'artefact') {
      const artefact = citedArtefact(session, target.path);
      if ('fault' in artefact) return artefact;
      const { route, path, excerpt } = artefact;
      const link = { text: artefact.title, route, hint: `${path}, from ${title}` };
      const parts = [{ artefact: route }];
      if (embedded) return found({ kind: 'document', ...link, excerpt, path }, parts);
      return found({ kind: 'words', ...link }, parts);
    }
    if (target.kind === 'lineage') {
      const family = familyAround(archive, session);
      const isWhole = family.members.length <= WHOLE_FAMILY;
      const nodes = isWhole ? family.members : neighboursOf(family, id);
      const route = archive.familyOf.has(id) ? routes.family(family.root) : routes.session(id);
      return found({ kind: 'lineage', text: title, route, nodes, current: id, isWhole });
    }
    const quote = quotes.get(citation);
    if (!quote) return found({ kind: 'words', text: title, route: routes.session(id) });
    if ('fault' in quote) return quote;
    const parts = quote.messages.map(({ uuid }) => ({ message: uuid }));
    const { route, speaker = '', excerpt = '' } = quote.messages[0] ?? {};
    if (embedded) return found({ kind: 'quote', text: title, route, ...quote }, parts);
    const text = `${speaker}: “${shorten(excerpt, 60)}”`;
    return found({ kind: 'words', text, route, hint: title }, parts);
  }

  private toNote(
    name: string,
    heading: string | undefined,
    line: number,
  ): SlotContent | Unresolved {
    const { notes } = this.targets;
    const [note, ...others] = name === '' ? [this.note] : notes.find(name, this.note.path);
    if (!note) return { fault: 'No such note.', near: notes.near(name) };
    if (others.length > 0) {
      const near = [note, ...others].map(({ path }) => path.replace(NOTE_EXTENSION, ''));
      return { fault: 'More than one note has that name.', near };
    }
    if (note.draft) {
      this.warnings.push({ line, message: `"${name}" is a draft, so it is not linked to.` });
      return { kind: 'words', text: name };
    }
    if (note !== this.note) this.citedNotes.add(note);
    // Obsidian's `#^block` names a paragraph, which has no address here.
    const id = slug(heading?.startsWith('^') ? '' : (heading?.split('#').at(-1) ?? ''));
    if (id === '' || id === note.titleId || note.faults.length > 0) {
      return { kind: 'words', text: note.title, route: note.route };
    }
    const headings = headingsOf(note.tree);
    const found = headings.find((one) => one.properties.id === id || slug(shownText(one)) === id);
    if (!found) return { fault: 'No such heading.', near: nearest(id, headings.map(shownText)) };
    const words = shownText(found).replace(SLOT, '…');
    const text = note === this.note ? words : `${note.title}: ${words}`;
    return { kind: 'words', text, route: `${note.route}#${String(found.properties.id)}` };
  }

  private async pictureAt(name: string, line: number): Promise<Picture | undefined> {
    const [file, ...others] = this.targets.files.find(name, this.note.path);
    const picture = others.length === 0 ? await file?.picture() : undefined;
    const fault = others.length > 0 ? 'names several files' : 'is not an image in the notes folder';
    const message = `"${shorten(name, 80)}" ${fault}, so only its name is shown.`;
    if (!picture) this.warnings.push({ line, message });
    return picture;
  }

  private async linkImage(address: string): Promise<void> {
    const name = decodeAddress(address.replace(/[?#].*/, ''));
    const picture = await this.pictureAt(name, this.lineOf(address));
    if (picture) this.pictures.set(address, picture);
  }

  /** An ordinary link may have been pasted from anywhere, so a broken one is only a warning. */
  private async linkAddress(address: string): Promise<void> {
    if (/^(?:[#/]|$)/.test(address)) return;
    const [name = '', heading] = address.split('#').map(decodeAddress);
    const line = this.lineOf(address);
    const found = IMAGE_EXTENSION.test(name)
      ? await this.pictureAt(name, line)
      : this.toNote(name, heading, line);
    if (found && 'fault' in found) {
      this.warnings.push({
        line,
        message: `The link to "${name}" is shown as text. ${found.fault}`,
      });
    } else if (found?.route) this.routes.set(address, found.route);
  }

  private lineOf(address: string): number {
    const { source } = this.note;
    const at = Math.max(source.indexOf(address), source.indexOf(decodeAddress(address)), 0);
    return source.slice(0, at).split('\n').length;
  }
}
