import { z } from 'zod';
import { nearest } from '../util/nearest.ts';

const SHAPES: Record<string, string | undefined> = {
  array: 'a list in square brackets, even of one item',
  boolean: 'true or false, without quotes',
  number: 'a number, without quotes',
};

function faultOf(issue: z.core.$ZodIssue): string {
  const shape = issue.code === 'invalid_type' ? SHAPES[issue.expected] : undefined;
  return shape ? `must be ${shape}` : issue.message;
}

function keysAt(schema: z.ZodType, path: PropertyKey[]): string[] {
  let node = z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
  }) as z.core.JSONSchema.JSONSchema;
  for (const key of path) {
    const inner = node.properties?.[String(key)] ?? node.items ?? node.additionalProperties;
    node = typeof inner === 'object' && !Array.isArray(inner) ? inner : {};
  }
  return Object.keys(node.properties ?? {}).filter((key) => key !== '$schema');
}

/** What is wrong with a file that people edit, one sentence for each fault. */
export function describeFaults(schema: z.ZodType, error: z.ZodError): string[] {
  return error.issues.flatMap((issue) => {
    const named = (...keys: string[]) => `"${[...issue.path.map(String), ...keys].join('.')}"`;
    if (issue.code !== 'unrecognized_keys') {
      return `${issue.path.length > 0 ? named() : 'The whole file'}: ${faultOf(issue)}.`;
    }
    const known = keysAt(schema, issue.path);
    return issue.keys.map((key) => {
      const [meant] = nearest(key, known);
      const help = meant ? `Did you mean ${named(meant)}?` : `The keys are ${known.join(', ')}.`;
      return `Unknown key ${named(key)}. ${help}`;
    });
  });
}
