import { filePathOf } from '../../transcript/calls/files.ts';
import { formatNumber, plural } from '../../util/format.ts';
import { asNumber, asObject } from '../../util/json.ts';
import { extensionOf } from '../../util/paths.ts';
import { assemble } from './assemble.ts';
import { Inputs } from './inputs.ts';
import { resultBlocks, textBlocks } from './result.ts';
import { takeFileSubject } from './subject.ts';
import type { Presenter } from './view.ts';

const LINE_NUMBER = /^ *(\d{1,9})(?:→|\t|$)/;
const OPENING_REMINDER = /^<system-reminder>([^]*?)<\/system-reminder>\n*/;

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

function describeLines({ firstLine, lines }: Listing, total: number | undefined): string {
  if (firstLine === 1 && total === lines.length) return plural(total, 'line');
  const [first, last] = [formatNumber(firstLine), formatNumber(firstLine + lines.length - 1)];
  const range = lines.length === 1 ? `line ${first}` : `lines ${first}–${last}`;
  return total === undefined ? range : `${range} of ${formatNumber(total)}`;
}

export const presentRead: Presenter = (call, context) => {
  const inputs = new Inputs(call.input);
  const subject = takeFileSubject(call, inputs, context);
  let outcome = call.result?.images.length ? 'image' : undefined;
  const result = resultBlocks(call, (body) => {
    const [opening = '', reminder] = OPENING_REMINDER.exec(body) ?? [];
    const listing = parseListing(body.slice(opening.length));
    if (!listing) return undefined;
    outcome = describeLines(listing, asNumber(asObject(call.result?.twin.file).totalLines));
    const { lines, firstLine, after } = listing;
    const language = extensionOf(filePathOf(call) ?? '');
    return [
      ...textBlocks('System reminder', reminder?.trim()),
      { type: 'code', text: lines.join('\n'), language, firstLine },
      ...textBlocks('Note', after),
    ];
  });
  const blocks = [...inputs.rest(), ...result];
  return assemble(call, { name: 'Read', subject, outcome, activity: 'read', blocks });
};
