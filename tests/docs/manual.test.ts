import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import GithubSlugger from 'github-slugger';
import { markdownToMdast } from 'satteri';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { createProgram } from '../../src/cli/program.ts';
import { configSchema } from '../../src/config/schema.ts';
import { checkout } from '../support/stemma.ts';

const read = (file) => readFileSync(join(checkout, file), 'utf8');
const below = (node) => [node, ...(node.children ?? []).flatMap(below)];
const nodesOf = (file) => below(markdownToMdast(read(file)));
const textOf = (node) => node.value ?? (node.children ?? []).map(textOf).join('');
const manual = readdirSync(join(checkout, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

function anchorsOf(file) {
  const slugger = new GithubSlugger();
  return nodesOf(file)
    .filter(({ type }) => type === 'heading')
    .map((heading) => slugger.slug(textOf(heading)));
}

test.for(['README.md', 'CONTRIBUTING.md', ...manual])('the links of %s resolve', (file) => {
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

test.for(['README.md', 'CONTRIBUTING.md', ...manual])(
  'every file of the source that %s names exists',
  (page) => {
    const paths = read(page).match(/(?<=`)(?:src\/\w+|scripts|tests)\/[\w./-]*(?=`)/g) ?? [];
    expect(
      paths.filter((path) => !path.includes('NAME') && !existsSync(join(checkout, path))),
    ).toEqual([]);
  },
);
