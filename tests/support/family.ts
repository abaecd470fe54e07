// An invented family with every way of forking in it.
import { derivedUuid } from '../../src/util/ids.ts';
import { Session } from './sessions.ts';

/** As the SDK's `forkSession` copies it: every uuid is new. */
export function sdkFork(parent, name) {
  const fork = parent.fork(name);
  const renamed = (uuid) => uuid && derivedUuid(`${name}/${uuid}`);
  fork.leaf = renamed(fork.leaf);
  fork.records = fork.records
    .filter(({ uuid }) => uuid)
    .map((record) => ({
      ...record,
      requestSessionId: undefined,
      uuid: renamed(record.uuid),
      parentUuid: renamed(record.parentUuid),
      forkedFrom: { sessionId: parent.id, messageUuid: record.uuid },
    }));
  return fork;
}

function write(session, name, content) {
  const filePath = `/home/ana/shop/${name}`;
  const structured = { type: 'create', filePath, content };
  session.tool('Write', { file_path: filePath, content }, 'Written.', { structured });
}

export function kilnFamily() {
  const root = new Session('root');
  root.note({ type: 'custom-title', customTitle: 'Kiln "log" <b>' });
  root.user('Plan the firing.');
  write(root, 'plan.md', 'slow\n');
  root.tool('Agent', { description: 'Check cones', prompt: 'Which cone?' }, 'Six.', {
    structured: { agentId: 'cones' },
  });
  const spilled = `/home/ana/.claude/projects/shop/${root.id}/tool-results/probe.txt`;
  root.tool(
    'Bash',
    { command: 'probe' },
    `<persisted-output>\nOutput too large (40KB). Full output saved to: ${spilled}\n\nPreview (first 2KB):\n20 degrees\n</persisted-output>`,
  );
  root.assistant('Fire it slowly.');

  const gas = root.fork('gas');
  gas.user('Try gas.');
  write(gas, 'gas.md', 'one\ntwo\n');
  gas.assistant('Gas is uneven.');
  const wood = root.fork('wood');
  wood.turn('Try wood.', 'Wood takes days.');
  const sdk = sdkFork(gas, 'sdk');
  sdk.turn('Add a baffle.', 'The baffle helps.');
  const sdkAgain = sdkFork(sdk, 'sdk again');
  sdkAgain.turn('Add a second baffle.', 'Two are too many.');

  root.user('Stay electric.');
  write(root, 'electric.md', 'on\n');
  root.assistant('Electric is steady.');
  const boundary = root.records.length;
  root.add({
    type: 'system',
    subtype: 'compact_boundary',
    parentUuid: null,
    logicalParentUuid: root.leaf,
  });
  root.user('So far: an electric firing.', { isCompactSummary: true });
  root.turn('Pick a glaze.', 'Celadon.');
  const late = root.fork('late');
  late.records = late.records.slice(boundary);
  late.turn('Try tenmoku.', 'Tenmoku runs.');
  const lateSdk = sdkFork(late, 'late sdk');
  lateSdk.turn('Thin it.', 'Thinner holds.');
  root.turn('Order celadon.', 'Ordered.');
  return { root, gas, wood, sdk, sdkAgain, late, lateSdk };
}
