// How a change to files is shown.
import {
  changesMade,
  type Block,
  type Change,
  type FileChange,
  type Replacement,
} from '../../model/actions.ts';
import {
  hunkBetween,
  hunksText,
  linesChanged,
  requestedHunks,
  type Hunk,
  type LineCounts,
} from '../../model/hunks.ts';
import { sum } from '../../util/collections.ts';
import { formatNumber } from '../../util/format.ts';
import { extensionOf, pathFrom } from '../../util/paths.ts';
import { unixLines } from '../../util/text.ts';
import type { Presentation } from './present.ts';
import { showsAll, widen } from './widen.ts';

function diffBlocks(hunks: Hunk[], label?: string): Block[] {
  const text = hunksText(hunks);
  return text ? [{ type: 'diff', ...(label ? { label } : {}), text }] : [];
}

/** The recorded patch, with whatever the call quoted beyond that patch's context. */
function replacementBlocks(file: FileChange, replacements: Replacement[]): Block[] {
  const { hunks, amended } = file;
  if (!hunks) return diffBlocks(requestedHunks(file));
  if (amended)
    return [...diffBlocks(requestedHunks(file), 'Proposed'), ...diffBlocks(hunks, 'As amended')];

  const missingFrom = (shown: Hunk[]) =>
    replacements.filter(({ before, after }) => !showsAll(shown, before) || !showsAll(shown, after));
  const missing = missingFrom(hunks);
  if (missing.length === 0) return diffBlocks(hunks);

  const [only] = replacements;
  const isSingle = only && replacements.length === 1 && !only.everywhere;
  const wide = isSingle ? widen(hunks, unixLines(only.before)) : undefined;
  if (wide && missingFrom([wide]).length === 0) return diffBlocks([wide]);
  const requested = missing.map(({ before, after }) => hunkBetween(before, after));
  return [...diffBlocks(hunks), ...diffBlocks(requested, 'As requested')];
}

function fileBlocks(file: FileChange): Block[] {
  const { edit, hunks = [], amended } = file;
  if (edit.type === 'replace') return replacementBlocks(file, edit.replacements);
  if (edit.type === 'delete') return diffBlocks(hunks);
  if (edit.type === 'cell')
    return edit.text
      ? [{ type: 'code', label: 'Cell', language: edit.language, text: edit.text }]
      : [];
  const language = extensionOf(file.path);
  const whole = (label: string, text: string | undefined): Block[] =>
    text ? [{ type: 'code', label, text, language, firstLine: 1 }] : [];
  const rewritten = amended?.text === edit.text ? undefined : amended?.text;
  return [
    ...diffBlocks(hunks, 'Changes'),
    ...whole(rewritten === undefined ? 'Content' : 'Proposed', edit.text),
    ...whole('As amended', rewritten),
  ];
}

function describeCounts(change: Change): string | undefined {
  const made = changesMade(change).filter(({ edit }) => edit.type !== 'cell');
  if (made.length === 0) return undefined;
  const counts = made.map(linesChanged);
  const total = (side: keyof LineCounts) => formatNumber(sum(counts, (lines) => lines[side]));
  return `+${total('added')} −${total('removed')}${made.some(({ amended }) => amended) ? ', amended' : ''}`;
}

export function presentChange(change: Change, directory: string | null): Presentation {
  const { files } = change;
  const name = (path: string) => pathFrom(directory, path);
  // The subject is enough to name a single file that stays where it is.
  const heading = ({ path, movedFrom, edit }: FileChange): Block[] => {
    const field: [string, string] = movedFrom
      ? ['Moved', `${name(movedFrom)} → ${name(path)}`]
      : [edit.type === 'delete' ? 'Deleted' : 'File', name(path)];
    return files.length > 1 || field[0] !== 'File' ? [{ type: 'fields', fields: [field] }] : [];
  };
  return {
    subject:
      files.length > 1
        ? files.map(({ path }) => name(path)).join(', ')
        : { path: files[0]?.path ?? '' },
    outcome: describeCounts(change),
    lead: files.flatMap((file) => [...heading(file), ...fileBlocks(file)]),
  };
}
