// Links a note to all that it points at: the archive, other notes and the images beside it.
import { slug } from 'github-slugger';
import { familyAround, type Archive } from '../../archive/archive.ts';
import type { Backlink } from '../../archive/context.ts';
import { neighboursOf, type Relative } from '../../archive/lineage/families.ts';
import { copiesOfArtefact, copiesOfMessage } from '../../archive/lineage/copies.ts';
import type { Unresolved } from '../../archive/messages.ts';
import {
  citedArtefact,
  citedSession,
  meantCitation,
  splitLabel,
  type Citation,
  type Target,
} from '../../archive/notes/citation.ts';
import { IMAGE_EXTENSION, NOTE_EXTENSION, type Names } from '../../archive/notes/names.ts';
import { routes } from '../../model/routes.ts';
import { tagKey } from '../../model/tags.ts';
import { distinct } from '../../util/collections.ts';
import { nearest } from '../../util/nearest.ts';
import { shorten } from '../../util/text.ts';
import { routeAt } from './addresses.ts';
import type { Fault, Note } from './parse.ts';
import type { Quote } from './quotes.ts';
import { linesAt } from './source.ts';
import {
  ABSOLUTE,
  decodeAddress,
  elementsOf,
  headingsOf,
  shownText,
  sizedLabel,
  SLOT,
} from './tree.ts';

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
  base: string;
  notes: Names<Note>;
  /** The site's spelling of each tag, by its key. */
  tags: Map<string, string>;
  /** What each ordinary link to a session or a message cites, by its address. */
  citedAt: Map<string, Citation>;
  /** The notes folder's other files. `picture` gives undefined for a file that is not an image. */
  files: Names<{ path: string; picture: () => Promise<Picture | undefined> }>;
  quotes: Map<Citation, Quote | Unresolved | undefined>;
}

type Part = Omit<Backlink, 'note'> & { session: string };

/** A note that is unwritten, private or outside the folder. An embed of it shows nothing. */
const UNPUBLISHED: SlotContent = { kind: 'words', text: '' };

export class LinkedNote {
  readonly tags: string[];
  readonly slotContents: SlotContent[] = [];
  /** `pictures` and `routes` are keyed by the address as the note wrote it. */
  readonly pictures = new Map<string, Picture>();
  readonly routes = new Map<string, string>();
  readonly omitted = new Set<string>();
  /** Links to pages and files that are not known until the whole site is written. */
  readonly unchecked: { address: string; route: string; line: number }[] = [];
  /** What the note cites, in every session that shows it. The key only keeps out repeats. */
  readonly cited = new Map<string, Part>();
  readonly citedNotes = new Set<Note>();
  readonly faults: Fault[] = [];
  readonly warnings: Fault[] = [];

  constructor(
    readonly note: Note,
    private readonly targets: LinkTargets,
  ) {
    this.tags = distinct(note.tags?.map((tag) => targets.tags.get(tagKey(tag))) ?? []);
  }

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
      const meant = meantCitation(citation.typed);
      if (meant && this.notesNamed(name).length === 0)
        return { fault: 'A citation starts with "session:" or "artefact:".', near: [meant] };
      const link = this.toNote(name, heading, line);
      if (link === UNPUBLISHED) return embedded ? link : { ...link, text: label ?? name };
      return 'fault' in link ? link : { ...link, text: label ?? link.text };
    }
    const { words, width } = sizedLabel(`|${label ?? ''}`);
    const text = words.slice(1) || name;
    const found = await this.pictureAt(name, line);
    if (!found || !embedded) return { kind: 'words', text, route: found?.route };
    const picture = width ? { ...found, width, height: undefined } : found;
    return { kind: 'picture', text, picture };
  }

  private toArchive(
    target: Exclude<Target, { kind: 'name' }>,
    citation: Citation,
  ): SlotContent | Unresolved {
    const { archive, quotes } = this.targets;
    const { embedded } = citation;
    const session = citedSession(archive, target.session);
    if ('fault' in session) return session;
    const { id, title } = session;
    const [typedPath, label] =
      target.kind === 'artefact' ? splitLabel(session, target.path) : ['', citation.label];
    const found = (content: SlotContent, parts: Part[] = [{ session: id }]): SlotContent => {
      for (const part of parts) this.cited.set(JSON.stringify(part), part);
      return { ...content, text: label ?? content.text };
    };

    if (target.kind === 'artefact') {
      const artefact = citedArtefact(session, typedPath);
      if ('fault' in artefact) return artefact;
      const { route, path, excerpt } = artefact;
      const link = { text: artefact.title, route, hint: `${path}, from ${title}` };
      const parts = copiesOfArtefact(archive, session, route);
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
    const parts = quote.messages.flatMap(({ uuid }) => copiesOfMessage(archive, session, uuid));
    const { route, speaker = '', excerpt = '' } = quote.messages[0] ?? {};
    if (embedded) return found({ kind: 'quote', text: title, route, ...quote }, parts);
    const text = `${speaker}: “${shorten(excerpt, 60)}”`;
    return found({ kind: 'words', text, route, hint: title }, parts);
  }

  /** Of several notes with a name, those that are published come first. */
  private notesNamed(name: string): Note[] {
    const all = name === '' ? [this.note] : this.targets.notes.find(name, this.note.path);
    const published = all.filter(({ draft }) => !draft);
    return published.length > 0 ? published : all.slice(0, 1);
  }

  private toNote(name: string, part: string | undefined, line: number): SlotContent | Unresolved {
    const [note, ...others] = this.notesNamed(name);
    if (!note) {
      const isId = name.length >= 8 && !('fault' in citedSession(this.targets.archive, name));
      const near = isId
        ? [`[[session:${name}]]`]
        : this.targets.notes.near(name, ({ draft }) => !draft);
      const message = `There is no note "${name}", so it is not linked to.`;
      this.warnings.push({ line, message, near });
      return UNPUBLISHED;
    }
    if (others.length > 0) {
      const near = [note, ...others].map(({ path }) => path.replace(NOTE_EXTENSION, ''));
      return { fault: 'More than one note has that name.', near };
    }
    if (note.draft) {
      this.warnings.push({ line, message: `"${name}" is not published, so it is not linked to.` });
      return UNPUBLISHED;
    }
    if (note !== this.note) this.citedNotes.add(note);
    const place = part && note.faults.length === 0 ? this.placeIn(note, part, line) : undefined;
    return { kind: 'words', text: note.title, route: note.route, ...place };
  }

  /** A heading or a `^block` of a note. Undefined if the link is to go to the note's top. */
  private placeIn(note: Note, part: string, line: number) {
    const missing = (noun: string, near: string[] = []) => {
      const message = `"${note.title}" has no ${noun} "${part}", so the link goes to its top.`;
      this.warnings.push({ line, message, near });
    };
    if (part.startsWith('^')) {
      const ids = elementsOf(note.tree).map(({ properties }) => String(properties.id));
      const id = ids.find((one) => one.toLowerCase() === part.toLowerCase());
      if (id === undefined) missing('block');
      return id === undefined ? id : { route: `${note.route}#${encodeURIComponent(id)}` };
    }
    const id = slug(part.split('#').at(-1) ?? '');
    if (id === '' || id === note.titleId) return undefined;
    const headings = headingsOf(note.tree);
    const found = headings.find(
      (one) => one.properties.id === id || slug(shownText(one).trim()) === id,
    );
    if (!found) {
      missing('heading', nearest(id, headings.map(shownText)));
      return undefined;
    }
    const words = shownText(found).replace(SLOT, '…').trim();
    const text = note === this.note ? words : `${note.title}: ${words}`;
    return { text, route: `${note.route}#${String(found.properties.id)}` };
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
    const line = this.lineOf(address);
    const isUnpublished = this.notesNamed(name)[0]?.draft ?? false;
    const isElsewhere = NOTE_EXTENSION.test(name) && this.notesNamed(name).length === 0;
    if (!IMAGE_EXTENSION.test(name) && (isUnpublished || isElsewhere)) {
      this.toNote(name, undefined, line);
      this.omitted.add(address);
      return;
    }
    const picture = await this.pictureAt(name, line);
    if (picture) this.pictures.set(address, picture);
  }

  /** An ordinary link may have been pasted from anywhere, so a broken one is only a warning. */
  private async linkAddress(address: string): Promise<void> {
    if (/^(?:#|$)/.test(address) || this.routes.has(address) || this.omitted.has(address)) return;
    const line = this.lineOf(address);
    const found = await this.targetOf(address, line);
    if (found && 'fault' in found) {
      const message = `The link to "${decodeAddress(address)}" is shown as text. ${found.fault}`;
      this.warnings.push({ line, message, near: found.near });
    }
    if (found && 'route' in found && found.route) this.routes.set(address, found.route);
    else this.omitted.add(address);
  }

  private async targetOf(
    address: string,
    line: number,
  ): Promise<{ route?: string } | Unresolved | undefined> {
    const { archive, base, citedAt, files } = this.targets;
    const citation = citedAt.get(address);
    if (citation) return this.fill(citation);
    const [name = '', part] = address.split('#').map(decodeAddress);
    // Obsidian can also write the path of a note or an image from the top of the vault.
    const isFile = NOTE_EXTENSION.test(name)
      ? this.notesNamed(name).length > 0
      : files.find(name, this.note.path).length > 0;
    if (isFile || !address.startsWith('/'))
      return IMAGE_EXTENSION.test(name)
        ? this.pictureAt(name, line)
        : this.toNote(name, part, line);
    const route = routeAt(address, base, archive);
    this.unchecked.push({ address, route, line });
    return { route };
  }

  private lineOf(address: string): number {
    const { source } = this.note;
    const at = Math.max(
      source.text.indexOf(address),
      source.text.indexOf(decodeAddress(address)),
      0,
    );
    return linesAt(source, [at])[0] ?? 1;
  }
}
