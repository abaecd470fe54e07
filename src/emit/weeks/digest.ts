// A report as Markdown, for a chat or a note.
import { runsOf } from '../../util/collections.ts';
import { cleanText } from '../../util/text.ts';
import { escapeInline } from '../prose/literal.ts';
import type { Entry, Group, Line } from './entry.ts';
import type { Report } from './report.ts';

export function digestOf(report: Report, address: (route: string) => string): string {
  const literal = (text: string) => escapeInline(cleanText(text));
  const link = ({ text, href }: Line) => `[${literal(text)}](${address(href)})`;
  const groupLines = ({ label, lines }: Group) =>
    lines.length === 1
      ? lines.map((line) => `  - ${label}: ${link(line)}`)
      : [`  - ${label}:`, ...lines.map((line) => `    - ${link(line)}`)];
  const entryLines = (entry: Entry) => [
    `- **${link(entry)}** (${entry.facts.join(', ')})`,
    ...entry.story.map((line) => `  - ${line.label}: ${link(line)}`),
    ...entry.groups.flatMap(groupLines),
  ];
  const errorLines = ({ label, count, lines }: Group) => [
    `- ${literal(label)} (${count})`,
    ...lines.map((line) => `  - ${link(line)}`),
  ];

  const { title, totals, people, sections, errors, slight } = report;
  return [
    `# ${title}`,
    totals.map(literal).join(' · '),
    ...runsOf(sections, ({ href }) => href).flatMap((project) => [
      `## ${literal(project[0].project)}`,
      ...project.flatMap(({ author, entries }) => [
        ...(people.length > 1 ? [`### ${literal(author)}`] : []),
        entries.flatMap(entryLines).join('\n'),
      ]),
    ]),
    ...(errors.length > 0 ? ['## Errors that recur', errors.flatMap(errorLines).join('\n')] : []),
    ...(slight ? [`## ${slight.count}`, slight.lines.map(link).join(' · ')] : []),
  ].join('\n\n');
}
