// Puts an archive's hook into Claude Code's user settings, or takes it out.
import { isDeepStrictEqual } from 'node:util';
import { StemmaError } from '../../util/errors.ts';
import { asArray, asObject, isObject, type Json, type JsonObject } from '../../util/json.ts';
import { hookEntry, isHookFor } from './entry.ts';
import { SettingsFile, userSettingsPath } from './settings-file.ts';

export interface HookChange {
  path: string;
  /** Whether the settings had a hook for this archive before. */
  hadHook: boolean;
  isChanged: boolean;
  /** The settings turn every hook off. */
  isDisabled: boolean;
}

/** Refuses a shape that an edit would have to overwrite. */
function hooksIn({ path, value }: SettingsFile): JsonObject {
  const refuse = (fault: string) =>
    new StemmaError(`${path} was left alone: ${fault}.`, {
      hint: 'Correct the file, and run the command again. `stemma hook --print` shows the shape.',
    });
  if (!isObject(value)) throw refuse('it is not a JSON object');
  const { hooks = {} } = value;
  if (!isObject(hooks)) throw refuse('"hooks" is not an object');
  if (hooks.SessionEnd !== undefined && !Array.isArray(hooks.SessionEnd))
    throw refuse('"hooks.SessionEnd" is not a list');
  return hooks;
}

/**
 * `entry` takes the place of the archive's first hook, which keeps its group's matcher and any keys
 * that were added to it. The archive's other hooks go, and so does a group that they leave empty.
 */
function withEntry(groups: Json[], root: string, entry: JsonObject | undefined): Json[] {
  const unplaced = entry ? [entry] : [];
  const edited = groups.flatMap((group): Json[] => {
    const before = asArray(asObject(group).hooks);
    if (!before.some((hook) => isHookFor(root, hook))) return [group];
    const hooks = before.flatMap((hook): Json[] =>
      isHookFor(root, hook)
        ? unplaced.splice(0).map((ours) => ({ ...asObject(hook), ...ours }))
        : [hook],
    );
    return hooks.length > 0 ? [{ ...asObject(group), hooks }] : [];
  });
  return unplaced.length > 0 ? [...edited, { hooks: unplaced }] : edited;
}

function setHook(root: string, entry: JsonObject | undefined): HookChange {
  const file = new SettingsFile(userSettingsPath());
  const hooks = hooksIn(file);
  const before = asArray(hooks.SessionEnd);
  const after = withEntry(before, root, entry);
  const isChanged = !isDeepStrictEqual(before, after);
  if (isChanged) {
    if (after.length > 0) file.saveWith(['hooks', 'SessionEnd'], after);
    else
      file.saveWith(Object.keys(hooks).length > 1 ? ['hooks', 'SessionEnd'] : ['hooks'], undefined);
  }
  return {
    path: file.path,
    hadHook: !isDeepStrictEqual(before, withEntry(before, root, undefined)),
    isChanged,
    isDisabled: asObject(file.value).disableAllHooks === true,
  };
}

export function installHook(root: string, author: string | undefined): HookChange {
  return setHook(root, hookEntry(root, author));
}

export function uninstallHook(root: string): HookChange {
  return setHook(root, undefined);
}
