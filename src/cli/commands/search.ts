import { styleText } from 'node:util';
import { Option, type Command } from 'commander';
import { bySubject, ORDERS, type Excerpt, type Hit, type Order } from '../../search/hits.ts';
import { parseQuery, QUERY_ADVICE } from '../../search/match.ts';
import { formatDate, formatNumber, plural } from '../../util/format.ts';
import { shorten } from '../../util/text.ts';
import { jsonOption, limitOption, withFilterOptions, type FilterFlags } from '../filters.ts';
import { addCommand } from '../options.ts';
import { withArchive } from '../run.ts';
import { print } from '../terminal.ts';

interface SearchFlags extends FilterFlags {
  order: Order;
  limit: number;
}

function bold(text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText('bold', text) : text;
}

function lineOf(excerpt: Excerpt): string {
  return excerpt.map(({ text, isMarked }) => (isMarked ? bold(text) : text)).join('');
}

function printHits(hits: Hit[], link: (route: string) => string): void {
  for (const [{ title, author, directory }, own] of bySubject(hits)) {
    print(bold(shorten(title, 100)));
    print([author, directory].filter(Boolean).join(' · '));
    for (const { label, time, excerpt, href } of own)
      print(`\n  ${label}, ${formatDate(time)}: ${lineOf(excerpt)}\n  ${link(href)}`);
    print('');
  }
}

export function addSearch(program: Command): void {
  const command = addCommand(
    program,
    'search <words...>',
    'find messages, and print excerpts with their addresses',
    `stemma search '"still night"' threshold --directory . --since "2 weeks ago"`,
  );
  withFilterOptions(command)
    .addOption(
      new Option('--order <order>', 'which come first').choices(ORDERS).default('relevance'),
    )
    .addOption(limitOption('messages').default(20))
    .addOption(jsonOption())
    .action((typed: string[], flags: SearchFlags) => {
      const words = typed.join(' ');
      if (parseQuery(words).length === 0) command.error(`error: ${QUERY_ADVICE}`);
      return withArchive(flags, async (archive, run) => {
        const { searchStore } = await import('../../pipeline/query/search.ts');
        const { linker, listedHits } = await import('../../pipeline/query/answers.ts');
        const { hits, total } = await searchStore(run, archive, { ...flags, words });
        run.reporter.clear();
        if (flags.json) {
          print(JSON.stringify({ total, hits: listedHits(run.workspace, hits) }, null, 2));
          return;
        }
        printHits(hits, linker(run.workspace));
        const rest = `; the first ${formatNumber(hits.length)} shown. Raise --limit for more`;
        console.error(`${plural(total, 'match', 'matches')}${total > hits.length ? rest : ''}.`);
      });
    });
}
