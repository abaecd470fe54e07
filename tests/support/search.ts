// An invented archive with something for each promise of search.
import { join } from 'node:path';
import { writeFile } from '../../src/util/files.ts';
import { Session, writeSource } from './sessions.ts';
import { scratch, succeed } from './stemma.ts';

export const shop = new Session('shop');
export const said = {
  prompt: shop.user('Why does flush_ledger run twice in useEffect? Look in src/app.ts or nearby.'),
  thinking: shop.thinking('Perhaps a pelican is to blame.'),
  command: shop.tool('Bash', { command: 'grep -rn debounce lib' }, 'walrus.ts: 3 matches'),
  path: shop.tool('Read', { file_path: '/home/ana/shop/lib/basket.ts' }, '1\tlet total'),
  plan: shop.tool('ExitPlanMode', { plan: '# Plan\n\nQuarantine the ledger.' }, 'Approved'),
  cjk: shop.assistant('The label reads 今日は東京都の天気です, next to the Café menu.'),
  markup: shop.turn('And the tag?', 'Keep `<img src=x onerror=alert(1)>` as it is. So be it.'),
  phrase: shop.turn('Name the colours.', 'A copper kettle sits there.'),
  apart: shop.turn('Again.', 'The kettle is copper. Kettle, kettle!'),
};
shop.tool('Agent', { description: 'Survey', prompt: 'Survey the marmots.' }, 'Nine burrows.', {
  structured: { agentId: 'a1' },
});
shop.note({ type: 'custom-title', customTitle: 'Mend <b>checkout</b> totals' });
shop.note({ type: 'tag', tag: 'billing' });

const agent = new Session('agent', { isSidechain: true, agentId: 'a1', sessionId: shop.id });
export const report = agent.turn('Survey the marmots.', 'Nine burrows.');

export const fork = shop.fork('fork');
fork.records = fork.records.filter(({ uuid }) => uuid);
fork.turn('Try it without the cache.', 'That mends it.');

export const api = new Session('api', {
  cwd: '/home/ben/shop/api',
  start: '2026-04-10T09:00:00Z',
  gitBranch: 'retry',
});
api.user('Is it on?');
export const later = api.assistant('The kettle is on.', { message: { model: 'claude-other' } });

/** Long enough for a second page, and for more records than the search page reads at once. */
export const long = new Session('long', { cwd: '/home/ben/shopping', start: '2026-02-01T09:00Z' });
for (let turn = 0; turn < 30; turn += 1)
  long.turn(`Count lantern ${turn}.`, `${'filler '.repeat(2200)}`);
export const deep = long.turn('Last one.', `${'More filler.\n\n'.repeat(80)}A lone zeppelin.`);

/** Ingests the sessions as two people's, and gives the archive folder. */
export async function ingestFixture(config = {}) {
  const root = scratch();
  const anas = writeSource([shop, fork]);
  writeFile(join(anas, shop.id, 'subagents/agent-a1.jsonl'), agent.jsonl);
  writeFile(join(root, 'stemma.config.json'), JSON.stringify(config));
  await succeed(['ingest', '--root', root, '--source', anas, '--author', 'Ana']);
  await succeed([
    'ingest',
    '--root',
    root,
    '--source',
    writeSource([api, long]),
    '--author',
    'Ben',
  ]);
  return root;
}
