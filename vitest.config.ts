import { defineConfig } from 'vitest/config';

const globalSetup = 'tests/support/setup.ts';

/** These build or merge again and again, and would take `npm test` past two minutes. */
const SLOW = [
  'tests/cli/lock.test.ts',
  'tests/pipeline/build/{rebuild,reuse}.test.ts',
  'tests/pipeline/faults/{clones,kills,secrets,windows}.test.ts',
  'tests/pipeline/sync/sync.test.ts',
  'tests/site/links.test.ts',
  'tests/store/promises.test.ts',
];

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    expect: { poll: { timeout: 15_000 } },
    projects: [
      {
        extends: true,
        test: {
          name: 'node',
          // Files share their imports, which is faster. A test undoes whatever it stubs.
          isolate: false,
          globalSetup,
          include: ['tests/**/*.test.ts'],
          exclude: ['tests/browser/**', 'tests/corpus/*.test.ts', ...SLOW],
        },
      },
      { extends: true, test: { name: 'slow', globalSetup, include: SLOW } },
      {
        extends: true,
        test: { name: 'browser', globalSetup, include: ['tests/browser/**/*.test.ts'] },
      },
      {
        extends: true,
        test: { name: 'corpus', globalSetup, include: ['tests/corpus/*.test.ts'] },
      },
    ],
  },
});
