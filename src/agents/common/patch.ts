// The patch format of `apply_patch`, which several agents use. Its hunks have no line numbers: each
// is found by its text, below the one before it and below the line that its `@@` names.
import type { FileChange, Replacement } from '../../model/actions.ts';
import type { Hunk } from '../../model/hunks.ts';
import { unixLines } from '../../util/text.ts';

interface PatchHunk {
  anchors: string[];
  lines: string[];
  isAtEnd?: true;
}

const FILE_HEADER = /^(?=\*\*\* (?:Add|Delete|Update) File: )/m;

/** The lines of a hunk as they were before, or after. */
function side(lines: string[], without: '+' | '-'): string[] {
  return lines.flatMap((line) => (line.startsWith(without) ? [] : line.slice(1)));
}

function hunksIn(body: string[]): PatchHunk[] {
  const hunks: PatchHunk[] = [];
  for (const line of body) {
    let hunk = hunks.at(-1);
    if (!hunk || (line.startsWith('@@') && hunk.lines.length > 0))
      hunks.push((hunk = { anchors: [], lines: [] }));
    if (line.startsWith('@@')) hunk.anchors.push(...(line.length > 3 ? [line.slice(3)] : []));
    else if (line === '*** End of File') hunk.isAtEnd = true;
    else hunk.lines.push(line || ' ');
  }
  return hunks.filter(({ lines }) => lines.length > 0);
}

/** The tool also matches loosely, but what it then kept of the context cannot be known. */
function applyHunks(text: string, hunks: PatchHunk[]): string | undefined {
  const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
  const find = (wanted: string[], from: number) => {
    for (let at = from; at + wanted.length <= lines.length; at += 1)
      if (wanted.every((line, offset) => lines[at + offset] === line)) return at;
    return undefined;
  };
  const [pieces, appended]: [string[][], string[][]] = [[], []];
  let done = 0;
  for (const { anchors, lines: changed, isAtEnd } of hunks) {
    const [before, after] = [side(changed, '+'), side(changed, '-')];
    let from = done;
    for (const anchor of anchors) {
      from = lines.findIndex((line, at) => at >= from && line.trim() === anchor.trim()) + 1;
      if (from === 0) return undefined;
    }
    if (before.length === 0) {
      appended.push(after);
      continue;
    }
    const at = find(before, isAtEnd ? Math.max(from, lines.length - before.length) : from);
    if (at === undefined) return undefined;
    pieces.push(lines.slice(done, at), after);
    done = at + before.length;
  }
  return [...pieces, lines.slice(done), ...appended]
    .flat()
    .map((line) => `${line}\n`)
    .join('');
}

export function replacementOf({ lines }: { lines: string[] }): Replacement {
  const [before, after] = [side(lines, '+').join('\n'), side(lines, '-').join('\n')];
  return { before, after, everywhere: false };
}

function fileChange(section: string): FileChange {
  const [header = '', ...body] = section.replace(/\n$/, '').split('\n');
  const [, verb, named = ''] = /^\*\*\* (\w+) File: (.*)/.exec(header) ?? [];
  const path = named.trim();
  if (verb === 'Delete') return { path, edit: { type: 'delete' }, apply: () => undefined };
  if (verb === 'Add') {
    const text = body.map((line) => `${line.replace(/^\+/, '')}\n`).join('');
    return { path, isNew: true, edit: { type: 'write', text }, apply: () => text };
  }
  const movedTo = /^\*\*\* Move to: (.+)/.exec(body[0] ?? '')?.[1]?.trim();
  const hunks = hunksIn(movedTo ? body.slice(1) : body);
  return {
    ...(movedTo ? { path: movedTo, movedFrom: path } : { path }),
    edit: { type: 'replace', replacements: hunks.map(replacementOf) },
    hunks: hunks.map(({ lines }): Hunk => ({ header: '@@', lines })),
    apply: (before) => (before === undefined ? undefined : applyHunks(before, hunks)),
  };
}

/** Undefined if the text is not such a patch. */
export function filesInPatch(text: string): FileChange[] | undefined {
  const body = /^\s*\*\*\* Begin Patch\n([^]*)\*\*\* End Patch\s*$/.exec(unixLines(text))?.[1];
  const sections = body?.split(FILE_HEADER);
  return sections?.every((section) => FILE_HEADER.exec(section)?.index === 0)
    ? sections.map(fileChange)
    : undefined;
}
