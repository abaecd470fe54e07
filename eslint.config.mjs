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

/** Claude Code's tools. Those in the second list are everyday words too, and may be labels. */
const toolNames =
  'AskUserQuestion Bash BashOutput EnterPlanMode ExitPlanMode exit_plan_mode Glob Grep KillBash KillShell LS MultiEdit NotebookEdit NotebookRead PowerShell SendMessage SubagentHandback TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch WebFetch WebSearch';
const everydayToolNames = 'Agent Edit Monitor Read Skill Task Workflow Write';
const toolFields =
  'file_path notebook_path old_string new_string originalFile userModified toolUseResult structured';

const oneOf = (words) => `/^(${words.replaceAll(' ', '|')})$/`;
const toolKnowledge = [
  `Literal[value=${oneOf(toolNames)}]`,
  `:matches(BinaryExpression, SwitchCase, ArrayExpression, Property[key.name=/^(name|tool)$/]) > Literal[value=${oneOf(everydayToolNames)}]`,
  `Property > Identifier.key[name=${oneOf(`${toolNames} ${everydayToolNames}`)}]`,
  `:matches(MemberExpression, ObjectPattern > Property) > Identifier[name=${oneOf(toolFields)}]`,
].map((selector) => ({
  selector,
  message: "Use the call's action. Only an agent's own folders may know its tools.",
}));

const BROKEN_ON_WINDOWS =
  'On Windows it fails under a virus scanner, or at a path that is not ASCII. Use `rename` and `remove` of util/files.ts, or `cp` of node:fs/promises.';

/** A default or namespace import would get round the names, so those are refused too. */
const unsafeFileCalls = Object.entries({
  fs: ['cpSync', 'rmSync', 'renameSync', 'rename', 'promises', 'default'],
  'fs/promises': ['rename', 'default'],
}).flatMap(([module, importNames]) =>
  [module, `node:${module}`].map((name) => ({ name, importNames, message: BROKEN_ON_WINDOWS })),
);

function boundaries(layer, index) {
  const later = `^(\\.\\.\\x2F)+(${layers.slice(index + 1).join('|') || '$^'})\\x2F`;
  const message = `${layer}/ may import only from the folders above it in docs/architecture.md.`;
  const lazyImport = { selector: `ImportExpression[source.value=/${later}/]`, message };
  return [
    {
      files: [`src/${layer}/**`],
      rules: {
        'no-restricted-imports': [
          'error',
          { paths: unsafeFileCalls, patterns: [{ regex: later, message }] },
        ],
        'no-restricted-syntax': ['error', lazyImport, ...toolKnowledge],
      },
    },
    {
      // calls.ts hands a stored result to its agent, unread.
      files: [
        ...(['agents', 'sources'].includes(layer) ? [`src/${layer}/*/**`] : []),
        ...(layer === 'agents' ? ['src/agents/calls.ts'] : []),
      ],
      rules: { 'no-restricted-syntax': ['error', lazyImport] },
    },
  ].filter(({ files }) => files.length > 0);
}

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
  {
    files: ['scripts/**'],
    rules: { 'no-restricted-imports': ['error', { paths: unsafeFileCalls }] },
  },
  layers.map(boundaries),
);
