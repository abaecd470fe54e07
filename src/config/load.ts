import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage, StemmaError } from '../util/errors.ts';
import { strictText } from '../util/files.ts';
import { countLines } from '../util/text.ts';
import { configSchema, type Config } from './schema.ts';

export const CONFIG_FILE = 'stemma.config.json';

function readJson(path: string): unknown {
  const text = existsSync(path) ? strictText(readFileSync(path)) : '';
  // One misread letter would stop a word in `redact.words` from matching.
  if (text === undefined)
    throw new StemmaError(`${path} is not UTF-8 text.`, {
      hint: 'Save it as UTF-8, and run the command again.',
    });
  try {
    return JSON.parse(text.trim() === '' ? '{}' : text);
  } catch (error) {
    // The parser's message may quote the file, which lists words that must stay private.
    const position = / JSON at position (\d+)/.exec(errorMessage(error))?.[1];
    const line = position ? `:${countLines(`${text.slice(0, Number(position))}.`)}` : '';
    throw new StemmaError(`${path}${line} is not valid JSON.`, {
      hint: 'Save it as UTF-8, with double quotes, no comments, no comma after the last item, and every backslash doubled.',
    });
  }
}

export async function loadConfig(root: string): Promise<Config> {
  const path = join(root, CONFIG_FILE);
  const parsed = configSchema.safeParse(readJson(path));
  if (parsed.success) return parsed.data;
  const { describeFaults } = await import('./faults.ts');
  throw new StemmaError(`${path}: ${describeFaults(configSchema, parsed.error).join(' ')}`, {
    hint: 'Correct the file and run the command again. docs/configuration.md lists every key.',
  });
}
