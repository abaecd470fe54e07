import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

// This module runs from src/util/ in tests and from .compiled/FINGERPRINT/ otherwise.
export const packageRoot = fileURLToPath(new URL('../../', import.meta.url));

export const compiledFolder = fileURLToPath(new URL('.', import.meta.url));

/** Changes with any change to Stemma's source, so no cache outlives the code that filled it. */
export const codeVersion = basename(compiledFolder);

export const examplesFolder = join(packageRoot, 'content', 'examples');
