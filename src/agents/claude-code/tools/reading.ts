// The tools that read a file, or look for files and lines.
import { textBlocks, type Block, type Read, type Search } from '../../../model/actions.ts';
import { plural } from '../../../util/format.ts';
import { asNumber, asObject, asString, type JsonObject } from '../../../util/json.ts';
import { extensionOf } from '../../../util/paths.ts';
import { countLines } from '../../../util/text.ts';
import type { RecordedCall } from '../../agent.ts';
import { resultBlocks, type Interpreter } from '../results.ts';
import { pathOf } from './changing.ts';

const LINE_NUMBER = /^ *(\d{1,9})(?:→|\t|$)/;
const OPENING_REMINDER = /^<system-reminder>([^]*?)<\/system-reminder>\n*/;
const NOTHING_FOUND = /^No (?:files|matches) found/;
const FILE_COUNT = /^Found \d+ files?$/;
const NOTE = /^(?:Found \d+ |\(Results are truncated|\[Showing results)/;

interface Listing {
  firstLine: number;
  lines: string[];
  /** What follows the numbered lines, such as a notice that the file was cut short. */
  after: string;
}

function parseListing(text: string): Listing | undefined {
  const rows = text.split('\n');
  const firstLine = Number(/^ *(\d{1,9})[→\t]/.exec(text)?.[1]);
  const lines: string[] = [];
  for (const row of rows) {
    const match = LINE_NUMBER.exec(row);
    if (!match || Number(match[1]) !== firstLine + lines.length) break;
    lines.push(row.slice(match[0].length));
  }
  const rest = rows.slice(lines.length);
  if (lines.length === 0 || rest.some((row) => LINE_NUMBER.test(row))) return undefined;
  return { firstLine, lines, after: rest.join('\n').trim() };
}

/** Without a limit of its own, a read shows at most this many lines, and as many characters of each. */
const READ_LIMIT = 2000;

function isWholeFile(
  { firstLine, lines, after }: Listing,
  total: number | undefined,
  input: JsonObject,
): boolean {
  if (firstLine !== 1 || after !== '' || lines.some(({ length }) => length >= READ_LIMIT))
    return false;
  return total === undefined
    ? lines.length < (asNumber(input.limit) ?? READ_LIMIT)
    : lines.length === total;
}

export const readFile: Interpreter = (call) => {
  const path = pathOf(call);
  let lines: Read['lines'];
  let text: string | undefined;
  const output = resultBlocks(call, (body) => {
    const [opening = '', reminder] = OPENING_REMINDER.exec(body) ?? [];
    const listing = parseListing(body.slice(opening.length));
    if (!listing) return undefined;
    const { firstLine, after } = listing;
    const total = asNumber(asObject(call.result?.structured.file).totalLines);
    lines = { first: firstLine, count: listing.lines.length, total };
    if (isWholeFile(listing, total, call.input)) text = listing.lines.join('\n');
    return [
      ...textBlocks('System reminder', reminder?.trim()),
      {
        type: 'code',
        text: listing.lines.join('\n'),
        language: extensionOf(path ?? ''),
        firstLine,
      },
      ...textBlocks('Note', after),
    ];
  });
  const outcome = call.result?.images.length ? 'image' : undefined;
  return { kind: 'read', label: 'Read', path, lines, text, outcome, inputs: call.input, output };
};

interface Found extends Pick<Search, 'outcome' | 'files'> {
  notes?: Block[];
}

function found({ name, input }: RecordedCall, body: string): Found {
  if (NOTHING_FOUND.test(body)) return { outcome: 'nothing found' };
  if (body === '' || body.startsWith('<persisted-output>')) return {};
  if (name === 'Glob' || /^Found \d+ files?\b/.test(body)) {
    const lines = body.split('\n').filter((line) => line !== '' && !FILE_COUNT.test(line));
    const files = lines.filter((line) => !NOTE.test(line));
    const notes = textBlocks('Note', lines.filter((line) => NOTE.test(line)).join('\n'));
    return files.length > 0 ? { outcome: plural(files.length, 'file'), files, notes } : {};
  }
  if (input.output_mode !== 'count') return { outcome: plural(countLines(body), 'line') };
  const total = /^Found (\d+) total/m.exec(body)?.[1];
  return total ? { outcome: plural(Number(total), 'match', 'matches') } : {};
}

export const searchFiles: Interpreter = (call) => {
  const { name: label, input: inputs } = call;
  let matches: Found = {};
  const output = resultBlocks(call, (body) => (matches = found(call, body)).notes);
  const { outcome, files } = matches;
  const [pattern = '', path] = [asString(inputs.pattern), asString(inputs.path)];
  return { kind: 'search', label, pattern, path, files, outcome, inputs, output };
};
