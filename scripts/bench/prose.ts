// Invented text whose words are as unevenly spread as those of real text.
import { createHash } from 'node:crypto';

/** Numbers from 0 up to 1, the same for the same seed. */
export class Random {
  private state: number;

  constructor(seed: string) {
    this.state = createHash('sha1').update(seed).digest().readUInt32BE();
  }

  next(): number {
    // A linear congruential generator, whose high bits are even enough for filler.
    this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) >>> 0;
    return this.state / 2 ** 32;
  }

  between(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  /** The chance of n falls as 1/n, which is Zipf's law. */
  skewed(least: number, most: number): number {
    return Math.floor(least * ((most + 1) / least) ** this.next());
  }

  pick<T>(values: readonly T[]): T {
    return values[this.between(0, values.length - 1)] as T;
  }

  times<T>(least: number, most: number, make: () => T): T[] {
    return Array.from({ length: this.skewed(least, most) }, make);
  }
}

const VOCABULARY = 50_000;
const FREQUENT = `the to and a of is in it that for with this on not be as are now so from I will
  the file test code add run use when all but has new if one can by line change an check or no error
  we should only each then build function value at type fix which call data into read set first`.split(
  /\s+/,
);
const SYLLABLES = [...'bcdfghklmnprstvwz'.split(''), 'br', 'st', 'tr'].flatMap((start) =>
  ['a', 'e', 'i', 'o', 'u'].map((vowel) => start + vowel),
);

/** Frequent words are English and short. The others are made up, and grow longer with their rank. */
export function wordAt(rank: number): string {
  const known = FREQUENT[rank];
  if (known) return known;
  let word = '';
  for (let rest = rank * 37; rest > 0; rest = Math.floor(rest / SYLLABLES.length))
    word += SYLLABLES[rest % SYLLABLES.length] ?? '';
  return word;
}

export class Prose {
  constructor(private readonly random: Random) {}

  // Starting the curve at 3 gives the first word about 3% of the text, near what "the" has in sessions.
  word = (): string => wordAt(this.random.skewed(3, VOCABULARY) - 3);

  name = (): string => wordAt(this.random.skewed(FREQUENT.length, 3000));

  path = (): string => `src/${this.name()}/${this.name()}.ts`;

  words = (least: number, most: number): string =>
    this.random.times(least, most, this.word).join(' ');

  sentence = (): string => `${this.words(6, 24).replace(/^./, (first) => first.toUpperCase())}.`;

  paragraph = (): string => this.random.times(1, 5, this.sentence).join(' ');

  code = (most: number): string => {
    const line = () =>
      `const ${this.name()} = ${this.name()}.${this.name()}(${this.random.between(0, 99)});`;
    return this.random.times(2, most, line).join('\n');
  };

  markdown = (): string => {
    const blocks = [
      this.paragraph,
      this.paragraph,
      () => this.random.times(2, 6, () => `- \`${this.path()}\`: ${this.sentence()}`).join('\n'),
      () => `\`\`\`ts\n${this.code(12)}\n\`\`\``,
      () => `## ${this.words(2, 5)}\n\n${this.paragraph()}`,
    ];
    return [this.paragraph(), ...this.random.times(1, 5, () => this.random.pick(blocks)())].join(
      '\n\n',
    );
  };
}
