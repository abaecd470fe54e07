import { sum } from '../util/collections.ts';

export const TOKEN_KINDS = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;

export type Usage = Record<(typeof TOKEN_KINDS)[number], number>;

export function addUsage(usages: Iterable<Usage | null>): Usage {
  const total = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  for (const usage of usages) for (const kind of TOKEN_KINDS) total[kind] += usage?.[kind] ?? 0;
  return total;
}

export function totalTokens(usage: Usage): number {
  return sum(TOKEN_KINDS, (kind) => usage[kind]);
}
