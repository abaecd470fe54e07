// What a person decided in a review. It names places in records, and never a value or its hash.
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { append } from '../util/collections.ts';
import { StemmaError } from '../util/errors.ts';
import { readText, writeFile } from '../util/files.ts';
import { parseJson } from '../util/json.ts';

/** Redaction moves no line, and a marker is one word, so a place is the same in source and store. */
const place = z.object({ holder: z.string(), line: z.int(), word: z.int(), length: z.int() });

const session = z.string();
const decisionSchema = z.discriminatedUnion('decision', [
  z.object({ decision: z.literal('drop'), session }),
  z.object({ decision: z.literal('keep-prompts'), session, prompts: z.array(z.string()) }),
  /** One image of a message, or one call of it that read a file. */
  z.object({ decision: z.literal('keep-item'), session, message: z.string(), item: z.string() }),
  z.object({ decision: z.enum(['keep', 'redact']), session, place }),
]);

export type Place = z.infer<typeof place>;
export type Decision = z.infer<typeof decisionSchema>;

const fileIn = (folder: string) => join(folder, 'decisions.jsonl');

export function readDecisions(folder: string): Decision[] {
  const path = fileIn(folder);
  const lines = existsSync(path) ? readText(path).split('\n') : [];
  return lines.flatMap((line, at) => {
    if (line.trim() === '') return [];
    const parsed = decisionSchema.safeParse(parseJson(line));
    if (parsed.success) return parsed.data;
    // Skipping the line could store a dropped session again.
    throw new StemmaError(`${path}:${at + 1} is damaged.`, {
      hint: 'Mend or delete that line, and run `stemma review` to decide again.',
    });
  });
}

export function addDecisions(folder: string, decisions: Decision[]): void {
  writeFile(join(folder, '.gitignore'), '# Your own review decisions. Keep this folder.\n*\n');
  const path = fileIn(folder);
  // An editor may have saved the file without its last line break.
  const start = existsSync(path) && /[^\n]$/.test(readText(path)) ? '\n' : '';
  const lines = decisions.map((decision) => `${JSON.stringify(decision)}\n`);
  appendFileSync(path, start + lines.join(''), { flush: true });
}

/** The places of the values that were decided so, by session. */
export function placesIn(decisions: Decision[], wanted: 'keep' | 'redact'): Map<string, Place[]> {
  const places = new Map<string, Place[]>();
  for (const one of decisions)
    if ('place' in one && one.decision === wanted) append(places, one.session, one.place);
  return places;
}
