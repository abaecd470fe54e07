// A message leaves more of itself in a session than its own record.
import { asString } from '../model/json.ts';
import { blocksOf, textOf, unwrap, type StoredRecord } from '../model/records.ts';

/** A shorter text, such as "yes", is in too many others to say that they copy it. */
const DISTINCTIVE_LENGTH = 12;

function squeezed(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** A record's words: what was said, thought, queued or returned. */
export function textsOf(record: StoredRecord): string[] {
  const { content, attachment, customTitle } = unwrap(record);
  const inBlocks = blocksOf(record).map(
    (block) => asString(block.text ?? block.thinking) ?? textOf(block.content),
  );
  return [...inBlocks, textOf(content ?? attachment?.prompt), customTitle ?? '']
    .map(squeezed)
    .filter(Boolean);
}

/** The words of these records that are long enough to recognise elsewhere. */
export function distinctiveTexts(records: StoredRecord[]): string[] {
  return [...new Set(records.flatMap(textsOf))].filter(
    (words) => words.length >= DISTINCTIVE_LENGTH,
  );
}

function callIdsOf(record: StoredRecord): unknown[] {
  return blocksOf(record).flatMap((block) =>
    block.type === 'tool_use' && block.id ? [block.id] : [],
  );
}

/** Recognises what repeats the given records, or only makes sense with them. */
export function copyFinder(originals: StoredRecord[]): (record: StoredRecord) => boolean {
  const calls = new Set(originals.flatMap(callIdsOf));
  const distinctive = distinctiveTexts(originals);
  const occasionOf = (record: StoredRecord) => record.message?.id ?? record.timestamp ?? '';
  const repeats = new Set(
    originals.flatMap((record) => textsOf(record).map((words) => `${occasionOf(record)}/${words}`)),
  );
  const typed = new Set(originals.filter(({ type }) => type !== 'assistant').flatMap(textsOf));

  return (record) => {
    const { sourceToolUseID, parentToolUseID, toolUseId } = record;
    const answered = blocksOf(record).map((block) => block.tool_use_id ?? block.id);
    if ([sourceToolUseID, parentToolUseID, toolUseId, ...answered].some((id) => calls.has(id)))
      return true;

    const own = textsOf(record);
    if (record.type === 'custom-title') {
      // A fork's default title is the start of its first prompt.
      const title = own[0]?.replace(/(?:…|\.{3})?(?: \((?:fork|branch)[^)]*\))*$/i, '') ?? '';
      return (
        title !== '' &&
        [...typed, ...distinctive].some((words) => words.startsWith(title) || title.includes(words))
      );
    }
    const isQueued = record.type === 'queue-operation' || record.attachment !== undefined;
    if (isQueued && own.some((words) => typed.has(words))) return true;
    const relays =
      isQueued ||
      record.isCompactSummary ||
      record.isMeta ||
      record.toolUseResult?.agentId ||
      own[0]?.startsWith('<task-notification>');
    if (relays && own.some((words) => distinctive.some((original) => words.includes(original))))
      return true;
    return own.some((words) => repeats.has(`${occasionOf(record)}/${words}`));
  };
}
