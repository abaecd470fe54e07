import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import GithubSlugger from 'github-slugger';
import { markdownToMdast } from 'satteri';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { createProgram } from '../../src/cli/program.ts';
import { configSchema } from '../../src/config/schema.ts';
import { filesBelow } from '../../src/util/files.ts';
import { checkout } from '../support/stemma.ts';

const read = (file) => readFileSync(join(checkout, file), 'utf8');
const below = (node) => [node, ...(node.children ?? []).flatMap(below)];
const nodesOf = (file) => below(markdownToMdast(read(file)));
const textOf = (node) => node.value ?? (node.children ?? []).map(textOf).join('');
const manual = readdirSync(join(checkout, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const pages = ['README.md', 'CONTRIBUTING.md', ...manual];

function anchorsOf(file) {
  const slugger = new GithubSlugger();
  return nodesOf(file)
    .filter(({ type }) => type === 'heading')
    .map((heading) => slugger.slug(textOf(heading)));
}

test.for(pages)('the links of %s resolve', (file) => {
  const broken = nodesOf(file)
    .flatMap(({ url }) => (url === undefined || /^https?:/.test(url) ? [] : url))
    .filter((url) => {
      const [path, anchor] = decodeURI(url).split('#');
      const target = path ? join(dirname(file), path) : file;
      if (!existsSync(join(checkout, target))) return true;
      return anchor !== undefined && !anchorsOf(target).includes(anchor);
    });
  expect(broken).toEqual([]);
});

test('the README links to every page of the manual', () => {
  expect(nodesOf('README.md').map(({ url }) => url)).toEqual(expect.arrayContaining(manual));
});

const sections = read('docs/commands.md').split(/^## /m);
const section = (name) => sections.find((text) => text.startsWith(`${name}\n`)) ?? '';
const commands = createProgram().commands.map((command) => [command.name(), command]);

test.for(commands)('%s has an example, and just the flags of the manual', ([name, command]) => {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  expect(help).toMatch(new RegExp(`\\nExample:\\n.* ${name}\\b`));

  const own = section(name);
  expect(own).not.toBe('');
  const filters = own.includes('(#filters)') ? section('Filters') : '';
  const documented = (own + filters + section('Every command')).match(/(?<=`)--[a-z-]+/g);
  expect(new Set(documented)).toEqual(new Set(help.match(/(?<=^ {2}(?:-[a-z-]+, )?)--[a-z-]+/gm)));
});

function keysOf(schema, path = []) {
  const inner = schema.items ?? schema.additionalProperties;
  if (inner) return keysOf(inner, path);
  return Object.entries(schema.properties ?? {}).flatMap(([key, value]) => [
    [...path, key],
    ...keysOf(value, [...path, key]),
  ]);
}

test('every config key is in the table of the manual', () => {
  const rows = read('docs/configuration.md').match(/^\|.*/gm);
  const isDocumented = (path) =>
    rows.some(
      (row) =>
        row.includes(`\`${path.join('.')}\``) ||
        row.includes(`\`${path.join('.')}.`) ||
        path.every((key) => row.includes(`\`${key}\``)),
    );
  const keys = keysOf(z.toJSONSchema(configSchema, { io: 'input' }));
  expect(keys).toContainEqual(['prices', 'cacheRead']);
  expect(keys.filter((path) => !isDocumented(path))).toEqual([['$schema']]);
});

const codeOf = (page) =>
  nodesOf(page).flatMap(({ type, value }) =>
    type === 'code' || type === 'inlineCode' ? value : [],
  );

const FOLDERS = ['src', 'scripts', 'tests', '.ci'];
const files = [
  ...readdirSync(checkout),
  ...FOLDERS.flatMap((top) => filesBelow(join(checkout, top)).map((file) => `${top}/${file}`)),
];
const tops = [...FOLDERS, ...readdirSync(join(checkout, 'src'))];

/** What looks like a path of the source, but is an example, a stored file or an installed one. */
const NOT_OURS =
  /NAME|\.jsonl$|^node_modules\/|^src\/(?:alarm\.py|app\.ts)$|^content-modules\.mjs$/;

// A page may leave out the start of a path, as in `emit/text.ts` or `todos.ts`.
test.for(pages)('every file and folder of the source that %s names exists', (page) => {
  const paths = codeOf(page)
    .flatMap((code) => code.split(/\s+/))
    .filter((word) => /^[\w.][\w./-]*$/.test(word) && !NOT_OURS.test(word))
    .filter(
      (word) =>
        /\w\.(?:ts|mjs|astro)$/.test(word) || tops.some((top) => word.startsWith(`${top}/`)),
    );
  const exists = (path) =>
    files.some((file) => `/${file}/`.includes(`/${path.replace(/\/?$/, '/')}`));
  expect(paths.filter((path) => !exists(path))).toEqual([]);
});

test.for(pages)('every command and flag in the examples of %s exists', (page) => {
  const flagsOf = new Map(
    commands.map(([name, { options }]) => [
      name,
      ['--help', ...options.flatMap(({ short, long }) => [short, long])],
    ]),
  );
  const lines = codeOf(page)
    .join('\n')
    .matchAll(/(?:^|[ (/])stemma(?:\.mjs| --)? ((?!node\b)[a-z]+)([^\n&|]*)/gm);
  const wrong = [...lines].filter(([, name, rest]) => {
    const known = flagsOf.get(name);
    return !known || rest.match(/(?<= )--[a-z-]+/g)?.some((flag) => !known.includes(flag));
  });
  expect(wrong.map(([line]) => line.trim())).toEqual([]);
});
