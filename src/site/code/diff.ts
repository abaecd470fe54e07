import { diffArrays } from 'diff';
import { runsOf, sum } from '../../util/collections.ts';
import { escapeText } from './highlight.ts';

const WORDS = /[\p{L}\p{N}_]+|\s+|./gsu;
const MAX_COMPARED_LENGTH = 8_000;
const MAX_WORD_EDITS = 60;

/** Below this share in common, marks would be noise: the lines were replaced, not changed. */
const LEAST_IN_COMMON = 0.4;

function withChangedWords(before: string, after: string): [string, string] {
  const changes =
    before && after && before.length + after.length <= MAX_COMPARED_LENGTH
      ? diffArrays(before.match(WORDS) ?? [], after.match(WORDS) ?? [], {
          maxEditLength: MAX_WORD_EDITS,
        })
      : undefined;
  const common = sum(changes ?? [], ({ added, removed, value }) =>
    added || removed ? 0 : value.join('').trim().length,
  );
  if (!changes || common < LEAST_IN_COMMON * Math.max(before.trim().length, after.trim().length)) {
    return [escapeText(before), escapeText(after)];
  }
  const side = (other: 'added' | 'removed') =>
    changes
      .filter((change) => !change[other])
      .map(({ added, removed, value }) => {
        const html = escapeText(value.join(''));
        return added || removed ? html.replace(/[^\n]+/g, '<mark>$&</mark>') : html;
      })
      .join('');
  return [side('added'), side('removed')];
}

function rows(tag: string, html: string): string {
  return `<${tag}>${html.replaceAll('\n', `\n</${tag}><${tag}>`)}\n</${tag}>`;
}

function hunk([header = '', ...lines]: string[]): string {
  const isChange = (line: string) => line.startsWith('-') || line.startsWith('+');
  const body = runsOf(lines, (line) => isChange(line) || (line.startsWith('\\') && 'note')).map(
    (run) => {
      const side = (sign: string) =>
        run.filter((line) => line.startsWith(sign)).map((line) => line.slice(1));
      if (run[0].startsWith('\\')) return rows('small', escapeText(run.join('\n')));
      if (!isChange(run[0]))
        return rows('span', escapeText(run.map((line) => line.replace(/^ /, '')).join('\n')));
      const [removed, added] = [side('-'), side('+')];
      const [before, after] = withChangedWords(removed.join('\n'), added.join('\n'));
      return (
        (removed.length > 0 ? rows('del', before) : '') +
        (added.length > 0 ? rows('ins', after) : '')
      );
    },
  );
  const [, old, current] = /^@@ -(\d+)\S* \+(\d+)/.exec(header) ?? [];
  const numbering =
    old &&
    ` class="numbered" style="counter-reset:old ${Number(old) - 1} line ${Number(current) - 1}"`;
  return `<code${numbering ?? ''}>${body.join('')}</code>`;
}

/** Unified hunks as rows, with the changed words marked. */
export function diffHtml(text: string): string {
  const hunks: string[][] = [];
  for (const line of text.split('\n')) {
    if (line.startsWith('@@')) hunks.push([line]);
    else if (hunks.length === 0) hunks.push(['@@', line]);
    else hunks.at(-1)?.push(line);
  }
  return hunks.map(hunk).join('');
}
