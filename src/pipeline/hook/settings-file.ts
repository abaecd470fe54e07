// Claude Code's user settings. The file is someone else's, so an edit changes as little as it can.
import {
  accessSync,
  chmodSync,
  constants,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { parseStrictJson, readJsonText } from '../../config/load.ts';
import { errorCode, StemmaError } from '../../util/errors.ts';
import { DRAFT_SUFFIX, remove, rename } from '../../util/files.ts';
import type { Json } from '../../util/json.ts';

const BYTE_ORDER_MARK = '\ufeff';

export function userSettingsPath(): string {
  const configured = process.env.CLAUDE_CONFIG_DIR ?? '';
  return resolve(configured === '' ? join(homedir(), '.claude') : configured, 'settings.json');
}

/** Where a chain of links ends, even if no file is there yet. Dotfile managers link the settings. */
function targetOf(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return targetOf(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

/** Claude Code watches the file, so it is replaced whole. It may hold keys, so the draft is private. */
function replaceFile(path: string, text: string): void {
  // This comes first, since it throws for a link that leads back to itself.
  const stats = statSync(path, { throwIfNoEntry: false });
  const target = targetOf(path);
  const draft = `${target}.${process.pid}${DRAFT_SUFFIX}`;
  if (stats) accessSync(target, constants.W_OK);
  mkdirSync(dirname(target), { recursive: true });
  try {
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    if (stats) chmodSync(draft, stats.mode);
    rename(draft, target);
  } finally {
    remove(draft);
  }
}

export class SettingsFile {
  readonly value: Json;
  private readonly text: string;
  private readonly mark: string;

  /** An absent or empty file has no settings. One that is not JSON is refused. */
  constructor(readonly path: string) {
    const text = readJsonText(path);
    const isMarked = text !== undefined && readFileSync(path, 'utf8').startsWith(BYTE_ORDER_MARK);
    this.mark = isMarked ? BYTE_ORDER_MARK : '';
    this.text = text?.trim() ? text : '{}\n';
    this.value = parseStrictJson(path, this.text);
  }

  /** Saves the file with one key set, or deleted if `value` is undefined. Other lines stay as typed. */
  saveWith(keys: string[], value: Json | undefined): void {
    const indent = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? '  ';
    const insertSpaces = !indent.startsWith('\t');
    const formattingOptions = { insertSpaces, tabSize: insertSpaces ? indent.length : 4 };
    const edited = applyEdits(this.text, modify(this.text, keys, value, { formattingOptions }));
    try {
      replaceFile(this.path, this.mark + edited);
    } catch (error) {
      if (!['EACCES', 'EPERM', 'EROFS'].includes(errorCode(error) ?? '')) throw error;
      throw new StemmaError(`${this.path} is read-only, so it was left alone.`, {
        hint: 'Make it writable, or edit it where it is managed: `stemma hook --print` gives the settings.',
        cause: error,
      });
    }
  }
}
