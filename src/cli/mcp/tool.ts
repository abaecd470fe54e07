import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Archive } from '../../archive/archive.ts';
import type { LiveArchive } from '../../pipeline/load/live-archive.ts';
import type { Run } from '../../pipeline/run.ts';
import { errorMessage, explain } from '../../util/errors.ts';
import { PAGE_CHARACTERS } from './replies.ts';

export const typed = z.string().max(1000);
export const sessionId = typed.describe("A session's id, or a unique prefix of it");
export const offset = z.int().min(0).describe('Where to go on, as the last reply gave it');

type Answer<Input> = (input: Input, archive: Archive, run: Run) => string[] | Promise<string[]>;

function result(texts: string[], isError: boolean): CallToolResult {
  return { content: texts.map((text) => ({ type: 'text', text })), isError };
}

function failure(error: unknown): CallToolResult {
  const expected = explain(error);
  if (!expected) console.error(error);
  const text = expected
    ? `${expected.message}\n${expected.hint}`
    : `Stemma failed unexpectedly: ${errorMessage(error)}`;
  return result([text.slice(0, PAGE_CHARACTERS).toWellFormed()], true);
}

export function tool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  answer: Answer<z.output<z.ZodObject<Shape, z.core.$strict>>>,
): (server: McpServer, live: LiveArchive) => void {
  // Strict, or a mistyped filter would pass for one that was applied.
  const inputSchema: z.ZodType = z.strictObject(shape);
  const annotations = { readOnlyHint: true, openWorldHint: false };
  return (server, live) =>
    server.registerTool(name, { description, inputSchema, annotations }, (input) =>
      live
        .ask((archive, run) => answer(input as Parameters<typeof answer>[0], archive, run))
        .then((texts) => result(texts, false), failure),
    );
}
