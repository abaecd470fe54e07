// A message leaves more of itself in a session than its own record.
import { asObject, asString } from '../model/json.ts';
import { blocksOf, isCaveat, textOf, unwrap, type StoredRecord } from '../model/records.ts';

/** A shorter text, such as "yes", is in too many others to say that they copy it. */
const DISTINCTIVE_LENGTH = 12;

function squeezed(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function withoutForkSuffix(title: string): string {
  return title.replace(/(?:…|\.{3})?(?: \((?:fork|branch)[^)]*\))*$/i, '');
}

/** A command is recorded in tags, but queued and expanded as it was typed. */
function asTyped(text: string): string[] {
  const tagged = (tag: string) => new RegExp(`<${tag}>(.*?)</${tag}>`).exec(text)?.[1]?.trim();
  if (!text.startsWith('<')) return [];
  const [name, args = '', shell] = ['command-name', 'command-args', 'bash-input'].map(tagged);
  if (shell) return [shell, `!${shell}`];
  return name && args ? [args, `${name.replace(/^\/?/, '/')} ${args}`] : [];
}

/** A record's words: what was said, thought, queued or returned. */
function textsOf(record: StoredRecord): string[] {
  const { content, attachment, customTitle } = unwrap(record);
  const inBlocks = blocksOf(record).map(
    (block) => asString(block.text ?? block.thinking) ?? textOf(block.content),
  );
  return [...inBlocks, textOf(content ?? attachment?.prompt), customTitle ?? '']
    .map(squeezed)
    .filter(Boolean)
    .flatMap((text) => [text, ...asTyped(text)]);
}

/** The words of these records that are long enough to recognise elsewhere. */
export function distinctiveTexts(records: StoredRecord[]): string[] {
  return [...new Set(records.flatMap(textsOf))].filter(
    (words) => words.length >= DISTINCTIVE_LENGTH,
  );
}

/** What the calls in these records were given to run, write or propose, where that is as long. */
export function distinctiveInputs(records: StoredRecord[]): string[] {
  return records.flatMap(blocksOf).flatMap(({ input }) => {
    const { command, content, new_string, plan, prompt } = asObject(input);
    const texts = [command, content, new_string, plan, prompt].map((text) =>
      squeezed(asString(text) ?? ''),
    );
    return texts.filter(({ length }) => length >= DISTINCTIVE_LENGTH);
  });
}

/** A command's expansion or its output, which is chained to it. */
function isAftermath(record: StoredRecord, [text = '']: string[]): boolean {
  return record.isMeta ? !isCaveat(record) : /^<(?:bash|local-command)-std(?:out|err)>/.test(text);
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

  const commands = new Set(
    originals.flatMap((record) =>
      /^<(?:command-|bash-input)/.test(textsOf(record)[0] ?? '') ? (record.uuid ?? []) : [],
    ),
  );

  return (record) => {
    const { sourceToolUseID, parentToolUseID, toolUseId } = record;
    const answered = blocksOf(record).map((block) => block.tool_use_id ?? block.id);
    if ([sourceToolUseID, parentToolUseID, toolUseId, ...answered].some((id) => calls.has(id)))
      return true;

    const own = textsOf(record);
    if (commands.has(record.parentUuid ?? '') && isAftermath(record, own)) return true;
    const reportedOn = /^<(?:task|agent)-notification>.*?<tool-use-id>(.*?)</.exec(
      own[0] ?? '',
    )?.[1];
    if (calls.has(reportedOn)) return true;
    if (record.type === 'custom-title') {
      // A fork's default title is the start of its first prompt.
      const title = withoutForkSuffix(own[0] ?? '');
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
