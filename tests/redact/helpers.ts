import type { RedactionOptions } from '../../src/config/schema.ts';
import { Redactor } from '../../src/redact/redactor.ts';

export function redactor(options: Partial<RedactionOptions> = {}): Redactor {
  return new Redactor({
    emails: true,
    words: [],
    patterns: [],
    allow: [],
    secrets: [],
    ...options,
  });
}

export async function redact(text: string, options?: Partial<RedactionOptions>): Promise<string> {
  return (await redactor(options).texts([text])).join('');
}
