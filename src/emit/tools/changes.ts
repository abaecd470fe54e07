// What the views of the tools that change a file have in common.
import { fileChangeOf } from '../../transcript/calls/files.ts';
import { hunksText, type Hunk } from '../../transcript/calls/hunks.ts';
import type { ToolCall } from '../../transcript/types.ts';
import { formatNumber } from '../../util/format.ts';
import { resultWithout } from './result.ts';
import type { Block } from './view.ts';

const CONFIRMATION = new RegExp(
  [
    /^The file .* has been updated(?: successfully)?\.(?= Here's| \(|$)/,
    /^The file .* has been updated\. All occurrences (?:of '[^]*' )?were successfully replaced(?: with '[^]*')?\./,
    /^File created successfully at: .*/,
    /^Applied \d+ edits? to .*:(?:\n\d+\. Replaced "[^]*")?/,
    / \(file state is current in your context[^)\n]*\)/,
    / ?Here's the result of running `cat -n` on a snippet of the edited file:(?:\n *\d+[→\t].*)*/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'g',
);

/** What the result says beyond confirming and echoing the change. */
export function changeResult(call: ToolCall): Block[] {
  return resultWithout(call, CONFIRMATION);
}

export function diffBlocks(hunks: Hunk[], label?: string): Block[] {
  const text = hunksText(hunks);
  return text ? [{ type: 'diff', ...(label ? { label } : {}), text }] : [];
}

export function describeChange(call: ToolCall): string | undefined {
  const change = fileChangeOf(call);
  if (!change) return undefined;
  const counts = `+${formatNumber(change.added)} −${formatNumber(change.removed)}`;
  return call.result?.twin.userModified === true ? `${counts}, amended` : counts;
}
