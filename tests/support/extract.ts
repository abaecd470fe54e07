// An invented session with much around each exchange that an export of it must not hold.
import { join } from 'node:path';
import { writeFile } from '../../src/util/files.ts';
import { IMAGE } from './ingest.ts';
import { Session, writeSource } from './sessions.ts';

export function orchard() {
  const session = new Session('orchard', { cwd: '/home/ana/orchard' });
  const scout = new Session('scout', { isSidechain: true, agentId: 'scout' });
  const delegate = (description, prompt, report) => {
    scout.time = session.time + 1000;
    scout.user(prompt);
    if (scout.records.length > 1) scout.user('So far I saw apples.', { isCompactSummary: true });
    scout.assistant(`${report} I walked every row.`);
    session.tool('Agent', { description, prompt }, report, { structured: { agentId: 'scout' } });
  };
  const at = {};
  session.note({ type: 'custom-title', customTitle: 'Apples before the merger' });
  at.apples = session.user('Count the apples.');
  delegate('Survey apples', 'Find the apples.', 'Forty apples.');
  session.assistant('There are forty apples.');

  at.pears = session.user([{ type: 'text', text: 'Now the <b>pears</b>.' }, IMAGE]);
  session.thinking('Pears ripen late.');
  delegate('Survey pears', 'Find the pears.', 'Nine pears.');
  session.add({
    type: 'system',
    subtype: 'compact_boundary',
    parentUuid: null,
    logicalParentUuid: session.leaf,
  });
  session.user('So far: forty apples.', { isCompactSummary: true });
  const edit = {
    file_path: '/home/ana/orchard/rows.txt',
    old_string: 'no pears',
    new_string: 'nine pears',
  };
  at.edit = session.tool('Edit', edit, 'The file was updated.');
  session.tool(
    'Bash',
    { command: 'cat log' },
    `${'row\n'.repeat(9000)}midway${'\nrow'.repeat(9000)}`,
  );
  at.pearsDone = session.assistant('There are nine pears.');
  session.add({ type: 'system', subtype: 'away_summary', content: 'You counted apples.' });

  const fork = session.fork('quinces');
  fork.turn('Try quinces.', 'No quinces grow here.');

  const beforeRewind = session.leaf;
  at.figs = session.user('And figs?');
  delegate('Survey figs', 'Find the figs.', 'No figs.');
  session.assistant('Figs froze.');
  session.leaf = beforeRewind;
  at.plums = session.user('Last, the plums.');
  delegate('Survey plums', 'Find the plums.', 'Two plums.');
  at.plumsDone = session.assistant('There are two plums.');

  const source = writeSource([session, fork]);
  writeFile(
    join(source, session.id, 'subagents', 'agent-scout.jsonl'),
    scout.jsonl.replaceAll(scout.id, session.id),
  );
  return { session, fork, at, source };
}
