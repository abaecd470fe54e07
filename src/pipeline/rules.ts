// The redaction rules in force: the team's for every session, and one's own on top for one's own.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import type { LocalConfig } from '../config/local.ts';
import type { Config, RedactionOptions } from '../config/schema.ts';
import { ENV } from '../redact/marker.ts';
import { fingerprintOf, readText, withHome } from '../util/files.ts';
import { hashValue } from '../util/ids.ts';

export interface Rules {
  team: RedactionOptions;
  own: RedactionOptions;
  /** The author whose stored sessions `own` applies to. Unset when there are no rules of one's own. */
  owner: string | undefined;
  /** The files in `secretsFrom` that do not exist. */
  missingFiles: string[];
  /** Changes when the rules do. No secret's value goes into it. */
  key: string;
}

export function rulesFor({ team, own, owner }: Rules, author: string): RedactionOptions {
  return author === owner ? own : team;
}

/** The rules, and with them these values that a review has redacted. */
export function withReviewed(rules: RedactionOptions, values: string[]): RedactionOptions {
  const reviewed = values.map((value) => ({ value, kind: 'reviewed' as const }));
  return { ...rules, secrets: [...rules.secrets, ...reviewed] };
}

/** Whose sessions this machine stores, before redaction. */
export function authorName(root: string, named: string | undefined): string {
  const fromGit = () => {
    const git = spawnSync('git', ['config', 'user.name'], { cwd: root, encoding: 'utf8' });
    return git.status === 0 ? git.stdout : '';
  };
  return (named ?? fromGit()).trim() || 'Anonymous';
}

const SECRET_NAME = /pass|pwd|secret|token|key|pin\b/i;
/** Env files also hold settings such as these, which stand in every other line of a session. */
const ORDINARY =
  /^(?:true|false|none|null|(?:en|dis)abled|production|development|staging|testing|default|verbose|warning|localhost|postgres|127\.0\.0\.1|0\.0\.0\.0|\d{1,5})$/i;

function secretsIn(file: string): RedactionOptions['secrets'] {
  const entries = Object.entries(parseEnv(readText(file)) as Record<string, string>);
  return entries.flatMap(([name, whole]) =>
    whole
      .split(/\r?\n/)
      .map((line) => line.trim())
      .filter((value) => value.length >= (SECRET_NAME.test(name) ? 4 : 6) && !ORDINARY.test(value))
      .map((value) => ({ value, kind: ENV })),
  );
}

export function loadRules(root: string, config: Config, local: LocalConfig): Rules {
  const [shared, added] = [config.redact, local.redact];
  const filesOf = (paths: string[]) => paths.map((path) => resolve(root, withHome(path)));
  const files = filesOf([...shared.secretsFrom, ...added.secretsFrom]);
  const secretsOf = (some: string[]) => some.filter(existsSync).flatMap(secretsIn);
  const hasOwn =
    added.suspects || [added.words, added.patterns, added.secretsFrom].flat().length > 0;
  const owner = hasOwn ? authorName(root, local.author ?? config.author) : undefined;
  return {
    team: { ...shared, secrets: secretsOf(filesOf(shared.secretsFrom)) },
    own: {
      ...shared,
      words: [...shared.words, ...added.words],
      patterns: [...shared.patterns, ...added.patterns],
      suspects: shared.suspects || added.suspects,
      secrets: secretsOf(files),
    },
    owner,
    missingFiles: files.filter((file) => !existsSync(file)),
    key: hashValue([shared, added, owner, files.map(fingerprintOf)]),
  };
}
