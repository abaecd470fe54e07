import { describe, expect, test } from 'vitest';
import { claudeCode } from '../../../src/agents/claude-code/agent.ts';
import { lineageFacts } from '../../../src/archive/lineage/facts.ts';
import { resolveLineage, type Descent } from '../../../src/archive/lineage/resolve.ts';
import type { LineageFacts } from '../../../src/model/lineage.ts';
import type { StoredRecord } from '../../../src/model/records.ts';
import { History, seeded, type Copying } from './history.ts';

interface Session {
  id: string;
  records: StoredRecord[];
}

/** The descent of the first session, from facts that went through the cache. */
function descentOf(session: Session, ...others: Session[]): Descent | undefined {
  const facts = [session, ...others].map(({ id, records }) =>
    lineageFacts(claudeCode, id, records),
  );
  return resolveLineage(JSON.parse(JSON.stringify(facts)) as LineageFacts[]).get(session.id);
}

function planFrom(file: string): string {
  return `Implement the following plan:\n\n# Tides\n\nTo recall it, read the full transcript at: ~/p/${file}.jsonl`;
}

describe('a copy', () => {
  test.for<[Copying, string, string]>([
    ['stamped', 'request-stamp', 'recorded'],
    ['branch', 'fork-stamp', 'recorded'],
    ['sdk', 'fork-stamp', 'recorded'],
    ['moved', 'continued-in', 'recorded'],
    ['old-resume', 'carried-id', 'recorded'],
    ['background', 'background-copy', 'inferred'],
  ])('made the %s way is known by its %s', ([how, reason, evidence]) => {
    const history = new History();
    const parent = history.start();
    const forkPoint = parent.records.at(-1)?.uuid;
    const child = history.fork(parent, how);
    history.talk(parent);

    expect(descentOf(child, parent)).toEqual({
      parent: { id: parent.id, kind: 'fork', evidence, directionKnown: true, forkPoint },
      reason,
      inheritedThrough: child.records[4]?.uuid,
      inheritedMessages: 3,
      parentMessages: 6,
      borrowed: [0, 1, 2, 4].map((at) => child.records[at]?.uuid),
      lacksEarlyHistory: false,
    });
    expect(descentOf(parent, child)).toMatchObject({ parent: null, borrowed: [] });
  });

  test('continues a parent that stopped there', () => {
    const history = new History();
    const parent = history.start();
    expect(descentOf(history.fork(parent, 'plain'), parent)).toMatchObject({
      parent: { id: parent.id, kind: 'continuation', directionKnown: true },
      reason: 'prefix',
    });
  });

  test('only shares history when both went on and nothing tells them apart', () => {
    const history = new History();
    const parent = history.start();
    const child = history.fork(parent, 'plain');
    history.talk(parent);
    const edges = [descentOf(child, parent), descentOf(parent, child)].flatMap(
      (d) => d?.parent ?? [],
    );
    expect(edges).toMatchObject([{ evidence: 'inferred', directionKnown: false }]);
  });

  test('keeps a parent that is absent, and lends its history to a later sibling', () => {
    const history = new History();
    const parent = history.start();
    const [elder, younger] = [history.fork(parent, 'sdk'), history.fork(parent, 'sdk')];
    expect(descentOf(elder, younger)).toMatchObject({
      parent: { id: parent.id, forkPoint: parent.records.at(-1)?.uuid },
      inheritedMessages: 3,
      parentMessages: null,
      borrowed: [],
    });
    expect(descentOf(younger, elder)?.borrowed).toHaveLength(4);
  });

  test('is not taken for the parent of its sibling when both show they are copies', () => {
    const history = new History(seeded(1), true);
    const parent = history.start();
    const [a, b] = [history.fork(parent, 'plain'), history.fork(parent, 'background')];
    expect(descentOf(b, a)?.parent).toMatchObject({ id: a.id, directionKnown: false });
  });

  test('after a compaction lacks the front of its history', () => {
    const history = new History();
    const parent = history.start();
    const forkPoint = parent.records.at(-1)?.uuid;
    history.compact(parent);
    const child = history.fork(parent, 'plain');
    expect(descentOf(child, parent)).toMatchObject({
      parent: { id: parent.id, forkPoint },
      lacksEarlyHistory: true,
    });

    child.records.splice(2, 1);
    expect(descentOf(child, parent)?.parent).toMatchObject({ id: parent.id, forkPoint });
  });

  test('still shares what was withdrawn from its parent', () => {
    const history = new History();
    const parent = history.start();
    const child = history.fork(parent, 'plain');
    parent.records = parent.records.map(({ type, uuid }) => ({ type, uuid, withdrawn: true }));
    expect(descentOf(child, parent)).toMatchObject({
      parent: { id: parent.id, directionKnown: true },
      inheritedMessages: 3,
      borrowed: [],
    });
  });
});

describe('a plan', () => {
  test('names the session it was made in', () => {
    const history = new History();
    const planner = history.start();
    expect(descentOf(history.start(planFrom(planner.id)), planner)).toMatchObject({
      parent: { id: planner.id, kind: 'handoff', evidence: 'recorded', forkPoint: null },
      inheritedThrough: null,
    });
  });

  test('names nobody unless the path ends in a uuid', () => {
    expect(descentOf(new History().start(planFrom('REDACTED')))?.parent).toBeNull();
  });

  test('written under the old id is not inherited', () => {
    const session = new History().start(planFrom('REDACTED'));
    Object.assign(session.records[0] ?? {}, { sessionId: 'planner' });
    expect(descentOf(session)).toMatchObject({
      parent: { id: 'planner', kind: 'handoff' },
      inheritedMessages: 0,
    });
  });

  test('that a fork copied does not make it a hand-off', () => {
    const history = new History();
    const planner = history.start();
    const builder = history.start(planFrom(planner.id));
    const descent = descentOf(history.fork(builder, 'plain'), builder, planner);
    expect(descent?.parent).toMatchObject({ id: builder.id, kind: 'continuation' });
  });
});

describe('no edge comes from', () => {
  test('a shared caveat, message id or sidechain', () => {
    const history = new History();
    const [a, b] = [history.start(), history.start()];
    for (const { records } of [a, b]) {
      records.unshift({ type: 'user', uuid: 'c', isMeta: true, message: { content: 'Caveat:' } });
      records.push({ type: 'assistant', uuid: 's', isSidechain: true, message: { content: 'Hi' } });
      for (const { message } of records) if (message?.id) message.id = 'msg_mock';
    }
    expect([descentOf(a, b)?.parent, descentOf(b, a)?.parent]).toEqual([null, null]);
  });

  test('a renamed file', () => {
    expect(descentOf({ ...new History().start(), id: 'renamed' })?.parent).toBeNull();
  });

  test('a self-reference or a repeated uuid', () => {
    const session = new History().start();
    const stamped = session.records.map((record) => ({
      ...record,
      forkedFrom: { sessionId: session.id, messageUuid: session.records[0]?.uuid },
    }));
    session.records = [...stamped, ...stamped];
    session.records.push({ type: 'continued-in', continuedInSessionId: session.id });
    expect(descentOf(session)).toMatchObject({ parent: null, borrowed: [] });
  });
});

test('a cycle is cut once', () => {
  const ids = ['a', 'b', 'c'];
  const facts = ids.map((id, at) =>
    lineageFacts(claudeCode, id, [
      { type: 'continued-in', continuedInSessionId: ids[(at + 1) % 3] },
    ]),
  );
  const parents = [...resolveLineage(facts)].map(([id, { parent }]) => [id, parent?.id]);
  expect(parents).toEqual([
    ['c', undefined],
    ['a', 'c'],
    ['b', 'a'],
  ]);
});
