import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test, type TestContext } from 'vitest';
import { lineageFacts } from '../../src/archive/lineage/facts.ts';
import { resolveLineage } from '../../src/archive/lineage/resolve.ts';
import type { StoredRecord } from '../../src/model/records.ts';
import { findGroups } from '../../src/sources/find.ts';
import { readGroup } from '../../src/sources/formats.ts';
import { randomUuid, seeded } from './lineage-history.ts';

type Sessions = [id: string, main: StoredRecord[]][];

const FORKS = [
  '147264c5 92a08e9a',
  '80dee3e2 8268fa67',
  '92a08e9a 8268fa67',
  'b0e8bec0 8268fa67',
  'd7350190 8268fa67',
];

function readCorpus(name: string, { skip }: TestContext): Sessions {
  const archive = fileURLToPath(new URL(`../../../shared/corpus/${name}.tar.xz`, import.meta.url));
  skip(!existsSync(archive), `The corpus ${name} is not beside this checkout.`);
  const folder = mkdtempSync(join(tmpdir(), 'stemma-lineage-'));
  try {
    execFileSync('tar', ['-xJf', archive, '-C', folder]);
    const report = { warn: () => undefined, unknownTypes: new Map(), skippedFiles: 0 };
    return findGroups(folder, report.warn)
      .flatMap((group) => [...readGroup(group, report)])
      .map(({ id, main }) => [id, main]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function edgesOf(sessions: Sessions, nameOf = (id: string) => id): string[] {
  const short = (id: string) => nameOf(id).slice(0, 8);
  return [...resolveLineage(sessions.map(([id, main]) => lineageFacts(id, main)))]
    .flatMap(([id, { parent }]) =>
      parent?.directionKnown
        ? `${short(id)} ${short(parent.id)} ${parent.kind} ${parent.evidence}`
        : parent
          ? 'undirected'
          : [],
    )
    .sort();
}

test('the real sessions have six edges', (context) => {
  expect(edgesOf(readCorpus('real-sessions', context))).toEqual([
    '2c74184e 1bf1ead3 continuation recorded',
    '4931d45a 2a8af1a8 handoff recorded',
    '789e105f 93a9705e continuation recorded',
    '9e2434f3 1284c080 handoff recorded',
    'e0cf01c8 b6b20c21 handoff recorded',
    'f3d53121 84be825e continuation inferred',
  ]);
});

test('the fork family has five recorded forks', (context) => {
  const edges = edgesOf(readCorpus('fork-family', context));
  expect(edges).toEqual(FORKS.map((edge) => `${edge} fork recorded`));
});

test('the fork family has the same parents without stamps, whatever its ids', (context) => {
  const sessions = readCorpus('fork-family', context);
  const unstamped = JSON.stringify(sessions, (key, value: unknown) =>
    key === 'requestSessionId' ? undefined : value,
  );
  for (let seed = 0; seed < 100; seed += 1) {
    const random = seeded(seed);
    const names = new Map(sessions.map(([id]) => [randomUuid(random), id]));
    const renamed = [...names].reduce((text, [now, was]) => text.replaceAll(was, now), unstamped);
    const edges = edgesOf(JSON.parse(renamed) as Sessions, (id) => names.get(id) ?? id);
    expect(edges.map((edge) => edge.slice(0, 17))).toEqual(FORKS);
  }
});
