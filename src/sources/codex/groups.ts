// Which rollouts make up a session: its own, its subagents', and those that hold its history.
import { dirname, join, resolve } from 'node:path';
import { distinct, groupBy } from '../../util/collections.ts';
import { hash } from '../../util/ids.ts';
import { asString } from '../../util/json.ts';
import { filesInOwn } from '../common/folders.ts';
import { ifReadable } from '../documents.ts';
import { readJsonl } from '../jsonl.ts';
import { keep } from '../pick.ts';
import type { SourceGroup } from '../source.ts';
import { idInName, PATHS, rolloutAt, type Rollout } from './rollouts.ts';

const IN_OWN_FOLDER = /^(.*)[\\/](?:archived_)?sessions(?:[\\/]\d+){0,3}$/;

function ownFolderOf(path: string): string | undefined {
  return IN_OWN_FOLDER.exec(dirname(resolve(path)))?.[1];
}

/** The titles that Codex keeps beside these files, by thread. A later line renames. */
export function titlesBeside(files: string[]): Map<unknown, string | undefined> {
  const lines = distinct(files.map(ownFolderOf))
    .map((folder) => join(folder, 'session_index.jsonl'))
    .flatMap((index) => ifReadable(() => [...readJsonl(index, () => undefined)]) ?? []);
  return new Map(lines.map(({ id, thread_name }) => [id, asString(thread_name)]));
}

/** A compressed file is passed over if its plain copy is there too. */
export function rolloutsAt(files: string[]): Rollout[] {
  const all = new Set(files);
  return files
    .filter((file) => !file.endsWith('.zst') || !all.has(file.slice(0, -4)))
    .map(rolloutAt);
}

/** Gives the session that a rollout is shown in: its own, or the one whose subagent it is. */
export function sessionFinder(rollouts: Rollout[]): (rollout: Rollout) => string {
  const byThread = new Map(rollouts.map((rollout) => [rollout.thread, rollout]));
  return (rollout) => {
    const passed = new Set<Rollout>();
    let top = rollout;
    for (let above; (above = byThread.get(top.parent ?? '')) && !passed.has(above); top = above)
      passed.add(above);
    const root = keep.id(top.header.session_id ?? null);
    return top.parent && root && root !== top.thread ? root : (top.parent ?? top.thread);
  };
}

/** A fork that only points to its history needs that file, even if it was not named as a source. */
function baseFinder(rollouts: Rollout[]): (rollout: Rollout) => Rollout | undefined {
  const byId = new Map(rollouts.map((rollout) => [rollout.id, rollout]));
  let nearby: Map<string | undefined, string> | undefined;
  return ({ base }) => {
    if (!base || byId.has(base.id)) return base && byId.get(base.id);
    nearby ??= new Map(
      distinct(rollouts.map(({ path }) => ownFolderOf(path)))
        .flatMap((folder) => filesInOwn({ paths: PATHS }, folder))
        .map((path) => [idInName(path), path]),
    );
    const path = nearby.get(base.id);
    if (path) byId.set(base.id, rolloutAt(path));
    return byId.get(base.id);
  };
}

export function groupsOf(files: string[]): Omit<SourceGroup, 'format'>[] {
  const rollouts = rolloutsAt(files);
  const baseOf = baseFinder(rollouts);
  const titles = titlesBeside(files);
  return [...groupBy(rollouts, sessionFinder(rollouts))].map(([name, own]) => {
    const needed = new Set(own);
    for (const rollout of needed) needed.add(baseOf(rollout) ?? rollout);
    const version = hash(titles.get(name) ?? '');
    return { name, files: Array.from(needed, ({ path }) => path), version };
  });
}
