// One page of a thread: what is folded, what is gathered into a run, and where forks left.
import type { Descendant } from '../../archive/context.ts';
import { anchorOf, routes } from '../../model/routes.ts';
import type { Abandoned, Item, Turn } from '../../model/transcript.ts';
import { itemsOf } from '../../transcript/transcript.ts';
import { groupBy, runsOf } from '../../util/collections.ts';
import { plural } from '../../util/format.ts';
import { describeRun, describeTrouble } from '../calls/runs.ts';
import { edgeKind } from '../lineage/words.ts';
import { element, joinBlocks } from './element.ts';
import { itemElement, type ItemContext } from './items.ts';

interface TurnItem {
  item: Item;
  abandoned: Abandoned | undefined;
}

export class ThreadWriter {
  private readonly departures: Map<Item | undefined, Descendant[]>;
  private lastSaid: Item | undefined;

  constructor(private readonly context: ItemContext) {
    const items = context.thread.agent === undefined ? itemsOf(context.thread) : [];
    const lastOfRecord = new Map<string | null, Item>(items.map((item) => [item.uuid, item]));
    // A hand-off copies nothing, so it leaves from the end.
    this.departures = groupBy(
      context.open.children,
      ({ parent }) => lastOfRecord.get(parent.forkPoint) ?? items.at(-1),
    );
  }

  page(turns: Turn[]): string {
    const { thread, open } = this.context;
    this.lastSaid = undefined;
    const placed = turns.flatMap(({ items, abandoned }) =>
      items.map((item) => ({ item, abandoned })),
    );
    const isInherited = ({ item }: TurnItem) => open.isInherited(item, thread);
    return joinBlocks(
      runsOf(placed, isInherited).map((run) =>
        isInherited(run[0]) ? this.fold('inherited', run, this.branches(run)) : this.branches(run),
      ),
    );
  }

  private fold(kind: string, run: TurnItem[], body: string): string {
    const said = run.filter(({ item }) => item.kind === 'prompt' || item.kind === 'reply');
    const size = said.length > 0 ? plural(said.length, 'message') : undefined;
    return element('Fold', { kind, size }, body);
  }

  private branches(placed: TurnItem[]): string {
    return joinBlocks(
      runsOf(placed, ({ abandoned }) => abandoned?.branch).map((run) => {
        const body = this.story(run.map(({ item }) => item));
        if (run[0].abandoned) this.lastSaid = undefined;
        return run[0].abandoned ? this.fold(run[0].abandoned.kind, run, body) : body;
      }),
    );
  }

  private isMachinery(item: Item): boolean {
    if (item.kind === 'call') return !this.context.views.call(item).prominent;
    if (item.kind === 'notice') return item.notice === 'reminder' || item.notice === 'expansion';
    return item.kind === 'thinking';
  }

  private story(items: Item[]): string {
    const runs: [Item, ...Item[]][] = [];
    for (const item of items) {
      const run = runs.at(-1);
      const goesOn = run && !this.departures.has(run.at(-1)) && this.isMachinery(run[0]);
      if (goesOn && this.isMachinery(item)) run.push(item);
      else runs.push([item]);
    }
    return joinBlocks(runs.flatMap((run) => [this.run(run), ...this.departuresAfter(run.at(-1))]));
  }

  private run(items: Item[]): string {
    const elements = items.map((item) => {
      const goesOn = this.lastSaid?.kind === 'reply' && this.lastSaid.speaker === item.speaker;
      if (item.kind === 'prompt' || item.kind === 'reply') this.lastSaid = item;
      return joinBlocks([itemElement(item, this.context, !goesOn), this.backlinksTo(item)]);
    });
    const calls = items.flatMap((item) => (item.kind === 'call' ? item.action : []));
    if (calls.length < 2) return joinBlocks(elements);
    return element(
      'Steps',
      {
        summary: describeRun(calls, this.context.views.directory),
        trouble: describeTrouble(calls),
      },
      joinBlocks(elements),
    );
  }

  private backlinksTo({ anchor }: Item): string | false {
    const own = this.context.open.backlinks.filter(
      ({ message }) => message && anchorOf(message) === anchor,
    );
    const entries = own.map(({ note }) => element('Entry', { text: note.title, href: note.route }));
    return entries.length > 0 && element('Backlinks', {}, entries.join('\n'));
  }

  private departuresAfter(item: Item | undefined): string[] {
    return (this.departures.get(item) ?? []).map(({ id, title, parent, start }) =>
      element('Departure', {
        kind: edgeKind(parent),
        title,
        href: start ? routes.message(start) : routes.session(id),
      }),
    );
  }
}
