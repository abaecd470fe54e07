// One person's settings, which git never sees and which apply to that person's sessions alone.
import { join } from 'node:path';
import { z } from 'zod';
import type { Warn } from '../util/errors.ts';
import { readConfigFile } from './load.ts';
import { configSchema } from './schema.ts';

export const LOCAL_FILE = 'stemma.local.json';

const { redact } = configSchema.shape;

export const localSchema = z.strictObject({
  ...configSchema.pick({
    $schema: true,
    author: true,
    sources: true,
    agents: true,
    include: true,
    exclude: true,
  }).shape,
  redact: redact
    .unwrap()
    .pick({ words: true, patterns: true, secretsFrom: true, suspects: true })
    .prefault({}),
});

export type LocalConfig = z.infer<typeof localSchema>;

export function loadLocalConfig(root: string, warn: Warn): Promise<LocalConfig> {
  return readConfigFile(join(root, LOCAL_FILE), localSchema, warn);
}
