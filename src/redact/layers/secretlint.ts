import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { chunks } from '../../util/collections.ts';
import { VENDORS } from './vendors.ts';

// The profiler would keep every performance mark for as long as the process lives.
secretLintProfiler.setEnabled(false);

/** secretlint compares each finding in a source with every other, so sources are kept small. */
const CANDIDATES_PER_SOURCE = 100;

// Only rules named in VENDORS run. Not `filter-comments`, which lets scanned text turn rules off.
const wanted = new Set(VENDORS.map(({ rule }) => `@secretlint/secretlint-rule-${rule ?? ''}`));
const config = {
  rules: rules
    .filter(({ meta }) => wanted.has(meta.id))
    .map((rule) => ({ id: rule.meta.id, rule })),
};

/** For each candidate that starts with a token, that token's length. */
export async function measureTokens(candidates: string[]): Promise<Map<string, number>> {
  const lengths = new Map<string, number>();
  for (const lines of chunks(candidates, CANDIDATES_PER_SOURCE)) {
    const { messages } = await lintSource({
      source: { content: lines.join('\n'), filePath: 'text', ext: '.txt', contentType: 'text' },
      options: { config, noPhysicFilePath: true },
    });
    for (const { loc, range } of messages) {
      const candidate = lines[loc.start.line - 1];
      if (candidate && loc.start.column === 0) lengths.set(candidate, range[1] - range[0]);
    }
  }
  return lengths;
}
