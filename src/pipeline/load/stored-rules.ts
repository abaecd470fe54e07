import type { Config, SessionRules } from '../../config/schema.ts';
import { distinct } from '../../util/collections.ts';

/**
 * The config, with each path and tag in it also as the store spells it. A rule about `~/acme` would
 * otherwise miss every stored session once "acme" is redacted.
 */
export async function withStoredSpellings(config: Config): Promise<Config> {
  const { include, exclude, directories } = config;
  const texts = [
    ...[include, exclude].flatMap((rules) => [...rules.directories, ...rules.tags]),
    ...Object.values(directories).flat(),
  ];
  if (texts.length === 0) return config;

  const { Redactor } = await import('../../redact/redactor.ts');
  const redacted = await new Redactor(config.redact).texts(texts);
  const spellings = new Map(texts.map((text, at) => [text, redacted[at]]));
  const both = (some: string[]) => distinct(some.flatMap((text) => [text, spellings.get(text)]));
  const respelled = (rules: SessionRules) => ({
    ...rules,
    directories: both(rules.directories),
    tags: both(rules.tags),
  });
  return {
    ...config,
    include: respelled(include),
    exclude: respelled(exclude),
    directories: Object.fromEntries(
      Object.entries(directories).map(([name, paths]) => [name, both(paths)]),
    ),
  };
}
