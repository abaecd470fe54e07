import { expect, test } from 'vitest';
import { claudeCode } from '../../../src/agents/claude-code/agent.ts';
import { lineageFacts } from '../../../src/archive/lineage/facts.ts';
import { resolveLineage } from '../../../src/archive/lineage/resolve.ts';
import { History, seeded, type Copying, type Simulated } from './history.ts';

const SEEDS = Number(process.env.LINEAGE_SEEDS ?? 60);

interface Version {
  name: string;
  ways: Copying[];
  queues: boolean;
  /** Enough is written down to find every parent that left a trace. */
  isComplete: boolean;
}

const MARKED: Copying[] = ['stamped', 'moved', 'branch', 'sdk'];
const VERSIONS: Version[] = [
  { name: 'resume into a new file', ways: ['old-resume'], queues: false, isComplete: true },
  { name: 'unmarked, in a terminal', ways: ['plain'], queues: false, isComplete: false },
  { name: 'unmarked, in print mode', ways: ['plain'], queues: true, isComplete: true },
  { name: 'backgrounded', ways: ['background'], queues: false, isComplete: false },
  { name: '/branch and the SDK', ways: ['branch', 'sdk'], queues: false, isComplete: true },
  {
    name: 'stamped replies',
    ways: MARKED.filter((way) => way !== 'moved'),
    queues: false,
    isComplete: true,
  },
  { name: 'mixed, in a terminal', ways: ['plain', ...MARKED], queues: false, isComplete: false },
  {
    name: 'mixed, in print mode',
    ways: ['plain', 'background', ...MARKED],
    queues: true,
    isComplete: true,
  },
];

function simulate(version: Version, random: () => number): Simulated[] {
  const history = new History(random, version.queues);
  const pick = <T>(values: T[]) => values[Math.floor(random() * values.length)] as T;
  history.start();
  for (let step = 0; step < 30; step += 1) {
    const session = pick(history.sessions);
    const roll = random();
    if (roll < 0.05) history.start();
    else if (roll < 0.4) history.fork(session, pick(version.ways), random() < 0.3);
    else if (roll < 0.8) history.talk(session);
    else if (roll < 0.9) history.rewind(session);
    else history.compact(session);
  }
  return history.sessions;
}

function ancestorsOf(session: Simulated): string[] {
  return session.parent ? [session.parent.id, ...ancestorsOf(session.parent)] : [];
}

test.for(VERSIONS)('no edge stated as known is wrong: $name', (version) => {
  for (let seed = 0; seed < SEEDS; seed += 1) {
    const random = seeded(seed);
    const deletes = seed % 2 === 1;
    const surviving = simulate(version, random).filter(() => !deletes || random() > 0.3);
    const facts = surviving.map(({ id, records }) => lineageFacts(claudeCode, id, records));
    const descents = resolveLineage(facts);
    const order = [...descents.keys()];

    for (const session of surviving) {
      const { parent, reason } = descents.get(session.id) ?? {};
      const where = `seed ${seed}, session ${session.id}, ${reason}`;
      const truth = session.parentLeftTrace && surviving.find((other) => other === session.parent);
      // A parent that is gone, or added nothing to the copy, is passed over for its own ancestor.
      if (parent?.directionKnown) expect(ancestorsOf(session), where).toContain(parent.id);
      // An unmarked copy inherits its parent's stamps, and then may not be told from that parent.
      const isExact =
        version.isComplete || (parent?.directionKnown && parent.evidence === 'inferred');
      if (truth && isExact) {
        expect(parent, where).toMatchObject({ id: truth.id, directionKnown: true });
      }
      expect(order.indexOf(parent?.id ?? ''), where).toBeLessThan(order.indexOf(session.id));
    }

    const counted = facts.flatMap(({ id, lines }) =>
      lines.filter(
        ({ uuid, role }) => role === 'reply' && !descents.get(id)?.borrowed.includes(uuid),
      ),
    );
    expect(new Set(counted.map(({ uuid }) => uuid)).size, `seed ${seed}`).toBe(counted.length);
    expect([...resolveLineage(facts.toReversed())], `seed ${seed}`).toEqual([...descents]);
  }
});
