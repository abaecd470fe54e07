// One page of a thread as MDX: what is folded, which calls are grouped, and where forks left.
import type { Backlink, Descendant } from '../../archive/context.ts';
import { anchorOf, routes } from '../../model/routes.ts';
import { isSpoken, type Item } from '../../model/transcript.ts';
import { runsOf } from '../../util/collections.ts';
import { plural } from '../../util/format.ts';
import { describeRun, describeTrouble } from '../calls/runs.ts';
import { edgeKind } from '../lineage/words.ts';
import type { TurnItem } from '../views.ts';
import { element, joinBlocks } from './element.ts';
import { itemElement, type ItemContext } from './items.ts';

/** What a thread's page shows of the rest of the archive. */
interface Surroundings {
  isInherited: (item: Item) => boolean;
  /** The forks that were made just after each item. */
  departures?: Map<Item | undefined, Descendant[]>;
  backlinks?: Backlink[];
}

export class ThreadWriter {
  private lastMessage: Item | undefined;

  constructor(
    private readonly context: ItemContext,
    private readonly around: Surroundings,
  ) {}

  page(entries: TurnItem[]): string {
    this.lastMessage = undefined;
    const isInherited = ({ item }: TurnItem) => this.around.isInherited(item);
    return joinBlocks(
      runsOf(entries, isInherited).map((run) =>
        isInherited(run[0]) ? this.fold('inherited', run, this.branches(run)) : this.branches(run),
      ),
    );
  }

  private fold(kind: string, run: TurnItem[], body: string): string {
    const messages = run.filter(({ item }) => isSpoken(item));
    const size = messages.length > 0 ? plural(messages.length, 'message') : undefined;
    return element('Fold', { kind, size }, body);
  }

  private branches(entries: TurnItem[]): string {
    return joinBlocks(
      runsOf(entries, ({ abandoned }) => abandoned?.branch).map((run) => {
        const body = this.withRuns(run.map(({ item }) => item));
        if (run[0].abandoned) this.lastMessage = undefined;
        return run[0].abandoned ? this.fold(run[0].abandoned.kind, run, body) : body;
      }),
    );
  }

  private isStep(item: Item): boolean {
    if (item.kind === 'call') return !this.context.views.call(item).prominent;
    if (item.kind === 'notice') return item.notice === 'reminder' || item.notice === 'expansion';
    return item.kind === 'thinking';
  }

  private withRuns(items: Item[]): string {
    const runs: [Item, ...Item[]][] = [];
    for (const item of items) {
      const run = runs.at(-1);
      const continues = run && !this.around.departures?.has(run.at(-1)) && this.isStep(run[0]);
      if (continues && this.isStep(item)) run.push(item);
      else runs.push([item]);
    }
    return joinBlocks(runs.flatMap((run) => [this.run(run), ...this.departuresAfter(run.at(-1))]));
  }

  private run(items: Item[]): string {
    const elements = items.map((item) => {
      const continues =
        this.lastMessage?.kind === 'reply' && this.lastMessage.speaker === item.speaker;
      if (isSpoken(item)) this.lastMessage = item;
      const aliases = (item.queuedAs ?? []).map((uuid) =>
        element('Alias', { id: anchorOf(uuid), of: item.anchor }),
      );
      return joinBlocks([
        itemElement(item, this.context, !continues),
        this.backlinksTo(item),
        ...aliases,
      ]);
    });
    const calls = items.flatMap((item) => (item.kind === 'call' ? item.action : []));
    if (calls.length < 2) return joinBlocks(elements);
    const summary = describeRun(calls, this.context.views.directory);
    return element('Steps', { summary, trouble: describeTrouble(calls) }, joinBlocks(elements));
  }

  private backlinksTo({ anchor }: Item): string | false {
    const own = (this.around.backlinks ?? []).filter(
      ({ message }) => message && anchorOf(message) === anchor,
    );
    const entries = own.map(({ note }) => element('Entry', { text: note.title, href: note.route }));
    return entries.length > 0 && element('Backlinks', {}, entries.join('\n'));
  }

  private departuresAfter(item: Item | undefined): string[] {
    return (this.around.departures?.get(item) ?? []).map(({ id, title, parent, start }) =>
      element('Departure', {
        kind: edgeKind(parent),
        title,
        href: start ? routes.message(start) : routes.session(id),
      }),
    );
  }
}
