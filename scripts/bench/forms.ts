// Everyday forms of a secret, each put into a session of its own: redacted, listed or missed?
import { z } from 'zod';
import { configSchema } from '../../src/config/schema.ts';
import type { SessionContent } from '../../src/model/records.ts';
import { Redactor } from '../../src/redact/redactor.ts';
import { holdersOf, suspectsIn } from '../../src/redact/suspects.ts';
import type { JsonObject } from '../../src/util/json.ts';
import { sessionOf } from './places.ts';
import { randomText } from './secrets.ts';

export const formsSchema = z.array(
  z.object({
    form: z.string(),
    /** A command, its output, a file shown by Read, a tool's bare argument, or a prompt. */
    where: z.enum(['cmd', 'out', 'read', 'tool', 'prompt']),
    text: z.string(),
    /** Part of the text. In both, `{hex:32}` and its like stand for a value made from the seed. */
    secret: z.string().min(1),
  }),
);

export type Form = z.infer<typeof formsSchema>[number];
export type Fate = 'redacted' | 'listed' | 'missed';

const GENERATED = /\{(word|digits|lower|letters|capitals|hex|urlSafe|base64):(\d+)\}/g;
/** This many of a secret's characters in a row count as the secret. */
const TELLING_LENGTH = 8;

function filledIn(form: Form, seed: string): Form {
  const random = randomText(`${seed}/${form.form}`);
  const secret = form.secret.replace(GENERATED, (_, alphabet: 'word', length: string) =>
    random[alphabet](Number(length)),
  );
  if (!form.text.includes(form.secret)) throw new Error(`"${form.form}" lacks its secret.`);
  return { ...form, secret, text: form.text.replaceAll(form.secret, () => secret) };
}

function blockOf({ where, text }: Form): JsonObject {
  if (where === 'prompt') return { type: 'text', text };
  if (where === 'cmd') return { type: 'tool_use', name: 'Bash', input: { command: text } };
  if (where === 'tool') return { type: 'tool_use', name: 'fill', input: { ref: 'e7', text } };
  const numbered = text.split('\n').map((line, at) => `${at + 1}\t${line}`);
  return { type: 'tool_result', content: where === 'read' ? numbered.join('\n') : text };
}

function textOf(content: SessionContent): string {
  return holdersOf(content)
    .flatMap(({ texts }) => texts.map(({ text }) => text))
    .join('\n');
}

/** Pieces that the form also has outside its secret tell nothing. */
function shows(text: string, { secret, text: whole }: Form): boolean {
  const context = whole.replaceAll(secret, '\0');
  const length = Math.min(TELLING_LENGTH, secret.length);
  for (let at = 0; at + length <= secret.length; at += 1) {
    const piece = secret.slice(at, at + length);
    if (text.includes(piece) && !context.includes(piece)) return true;
  }
  return false;
}

/** A secret counts as listed only if redacting what is listed would remove it. */
export async function fateOf(given: Form, seed: string): Promise<Fate> {
  const form = filledIn(given, seed);
  const options = { ...configSchema.parse({}).redact, secrets: [] };
  const session = sessionOf({ type: 'user', uuid: 'a', message: { content: [blockOf(form)] } });
  const content = await new Redactor(options).session(session);
  const text = textOf(content);
  if (!shows(text, form)) return 'redacted';
  const rest = suspectsIn(content, options).reduce(
    (left, { value }) => left.replaceAll(value, '\0'),
    text,
  );
  return shows(rest, form) ? 'missed' : 'listed';
}
