// Joins a note to all that it points at: the archive, other notes and the images beside it.
import { slug } from 'github-slugger';
import type { Archive } from '../../archive/archive.ts';
import type { Citation, Unresolved } from '../../archive/notes/citation.ts';
import { IMAGE_EXTENSION, NOTE_EXTENSION, type Names } from '../../archive/notes/names.ts';
import { nearest } from '../../util/nearest.ts';
import { shorten } from '../../util/text.ts';
import type { Fault } from './fault.ts';
import type { Note } from './parse.ts';
import type { Quote } from './quotes.ts';
import { resolveTarget, type Picture, type Resolved, type SlotContent } from './resolve.ts';
import { SLOT } from './slots.ts';
import { ABSOLUTE, decodeAddress, elementsOf, headingsOf, shownText } from './tree.ts';

export interface LinkTargets {
  archive: Archive;
  notes: Names<Note>;
  /** The other files of the notes folder. One that is no image has no picture. */
  files: Names<{ path: string; picture: () => Promise<Picture | undefined> }>;
  quotes: Map<Citation, Quote | Unresolved | undefined>;
}

export class LinkedNote {
  readonly slotContents: SlotContent[] = [];
  /** By the address in the note. */
  readonly pictures = new Map<string, Picture>();
  readonly routes = new Map<string, string>();
  readonly cited: Resolved[] = [];
  readonly citedNotes = new Set<Note>();
  readonly faults: Fault[] = [];
  readonly warnings: Fault[] = [];

  constructor(
    readonly note: Note,
    private readonly around: LinkTargets,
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
    if (target.kind !== 'name') {
      const { archive, quotes } = this.around;
      const resolved = resolveTarget(archive, target, citation, quotes.get(citation));
      if ('fault' in resolved) return resolved;
      this.cited.push(resolved);
      return resolved.slotContent;
    }
    const { name, heading } = target;
    if (!IMAGE_EXTENSION.test(name) && this.around.files.find(name, this.note.path).length === 0) {
      const slotContent = this.toNote(name, heading, line);
      return 'fault' in slotContent
        ? slotContent
        : { ...slotContent, text: label ?? slotContent.text };
    }
    // To Obsidian, a number after the bar is a width.
    const width = Number(/^(\d+)(?:x\d+)?$/.exec(label ?? '')?.[1] ?? 0);
    const text = width === 0 ? (label ?? name) : name;
    const found = await this.pictureAt(name, line);
    if (!found || !embedded) return { kind: 'words', text, route: found?.route };
    const picture = width === 0 ? found : { ...found, width, height: undefined };
    return { kind: 'picture', text, picture };
  }

  private toNote(
    name: string,
    heading: string | undefined,
    line: number,
  ): SlotContent | Unresolved {
    const { notes } = this.around;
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
    const [file, ...others] = this.around.files.find(name, this.note.path);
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

  /** An ordinary link may have been pasted from anywhere, so one that leads nowhere only warns. */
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
