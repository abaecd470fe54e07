import Prism from 'prismjs';
import components from 'prismjs/components.js';
import loadLanguages from 'prismjs/components/index.js';

/** Extensions and names that Prism does not know by itself. */
const ALIASES = new Map(
  Object.entries({
    bash: 'zsh console bats env',
    c: 'h',
    cpp: 'cc cxx hpp c++',
    elixir: 'ex exs',
    'go-module': 'mod',
    hcl: 'tf',
    javascript: 'mjs cjs',
    json: 'jsonl jsonc ipynb',
    markdown: 'mdx',
    markup: 'htm vue svelte astro plist',
    perl: 'pl',
    powershell: 'ps1',
    protobuf: 'proto',
    rust: 'rs',
    typescript: 'mts cts',
  }).flatMap(([language, names]) => names.split(' ').map((name) => [name, language])),
);

const { languages } = components as {
  languages: Record<string, { title?: string; alias?: string | string[] }>;
};
for (const [language, { title, alias = [] }] of Object.entries(languages)) {
  if (title) for (const name of [language, alias].flat()) ALIASES.set(name, language);
}

/** These get no colour, and finding them is more than half of the work. */
const UNCOLOURED = new Set([
  'punctuation',
  'operator',
  'function',
  'function-variable',
  'parameter',
  'class-name',
  'generic-function',
  'builtin',
]);

// Prism's own grammar for Markdown is its slowest, and headings and code are all that we colour.
const grammars = new Map<string, Prism.Grammar>([
  ['markdown', { title: /^#{1,6} .*/m, string: /`[^`\n]+`/ }],
]);

function load(language: string): Prism.Grammar {
  // Loading one language reloads others that can embed it, and pages would then depend on their order.
  const loaded = { ...Prism.languages };
  if (!Object.hasOwn(loaded, language)) loadLanguages(language);
  Object.assign(Prism.languages, loaded);
  const rules = Object.entries(Prism.languages[language] ?? {});
  return Object.fromEntries(rules.filter(([name]) => !UNCOLOURED.has(name)));
}

export function grammarOf(name: string): Prism.Grammar | undefined {
  const language = ALIASES.get(name.toLowerCase());
  if (language === undefined) return undefined;
  if (!grammars.has(language)) grammars.set(language, load(language));
  return grammars.get(language);
}
