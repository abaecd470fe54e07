import js from '@eslint/js';
import astro from 'eslint-plugin-astro';
import { defineConfig, includeIgnoreFile } from 'eslint/config';
import globals from 'globals';
import { fileURLToPath } from 'node:url';
import typescript from 'typescript-eslint';

/** Each folder of `src` may import only from those before it. */
const layers = [
  'util',
  'model',
  'config',
  'search',
  'agents',
  'sources',
  'redact',
  'store',
  'transcript',
  'archive',
  'emit',
  'site',
  'pipeline',
  'cli',
];

const importDirection = layers.slice(0, -1).map((layer, index) => {
  const later = `^(\\.\\.\\x2F)+(${layers.slice(index + 1).join('|')})\\x2F`;
  const message = `${layer}/ may import only from the folders above it in docs/architecture.md.`;
  return {
    files: [`src/${layer}/**`],
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ regex: later, message }] }],
      'no-restricted-syntax': [
        'error',
        { selector: `ImportExpression[source.value=/${later}/]`, message },
      ],
    },
  };
});

export default defineConfig(
  includeIgnoreFile(fileURLToPath(new URL('.gitignore', import.meta.url))),
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ['src/**/*.ts', 'scripts/**/*.ts'],
    ignores: ['**/*.astro/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  astro.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      // Transcripts are full of control characters, and removing them is our job.
      'no-control-regex': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  importDirection,
);
