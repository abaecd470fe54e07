// The index of a search with no site built: the search page's records, in memory.
import type { Index } from '../../search/candidates.ts';
import { Vocabulary } from '../../search/spelling.ts';
import type { HeldRecord } from './records.ts';

/** The position of each key in `content` that begins with `start`, counted in keys. */
function placesIn(content: string, start: string): number[] {
  const places: number[] = [];
  let [place, counted] = [0, 0];
  if (content.startsWith(start)) places.push(0);
  for (
    let at = content.indexOf(` ${start}`);
    at !== -1;
    at = content.indexOf(` ${start}`, at + 1)
  ) {
    for (; counted <= at; counted = content.indexOf(' ', counted) + 1) place += 1;
    places.push(place);
  }
  return places;
}

export class MemoryIndex implements Index {
  /** `everyRecord` includes those that a filter hides, whose words are not misspelt either. */
  constructor(
    private readonly held: HeldRecord[],
    private readonly everyRecord: () => Promise<HeldRecord[]>,
  ) {}

  records = () => Promise.resolve(this.held.map((_, at) => String(at)));

  lookUp = (start: string) => {
    const all = this.held.map(({ content }, at) => [String(at), placesIn(content, start)] as const);
    return Promise.resolve(new Map(all.filter(([, places]) => places.length > 0)));
  };

  read = (record: string) =>
    this.held[Number(record)]?.read() ?? Promise.reject(new RangeError(record));

  words = async (letter: string) => {
    const vocabulary = new Vocabulary();
    const wanted = new RegExp(`(?<![^ ])${letter}[^ ]+`, 'g');
    for (const { words } of await this.everyRecord())
      vocabulary.add(words.match(wanted)?.join(' ') ?? '');
    return vocabulary.startingWith(letter);
  };
}
