// A call and its result, read from the blocks that the store keeps them in.
import type { Action, Image } from '../model/actions.ts';
import { blocksOf, textOf, toBlocks, unwrap, type StoredRecord } from '../model/records.ts';
import { groupBy } from '../util/collections.ts';
import {
  asNumber,
  asString,
  isObject,
  jsonText,
  type Json,
  type JsonObject,
} from '../util/json.ts';
import { unixLines } from '../util/text.ts';
import {
  noticePart,
  type Agent,
  type NoticePart,
  type RecordedCall,
  type RecordedResult,
} from './agent.ts';

/** The text of a spilled output, by its name in the store. */
export type FindOutput = (file: string) => string | undefined;

export function imagesOf(content: Json | undefined): Image[] {
  return toBlocks(content)
    .filter((block) => block.type === 'image')
    .map(({ file, width, height }) => ({
      file: asString(file),
      width: asNumber(width),
      height: asNumber(height),
    }));
}

export function recordedCall(block: JsonObject): RecordedCall {
  const given = block.input ?? {};
  const input = isObject(given) ? given : { input: given };
  return { name: asString(block.name) ?? '', input, result: undefined };
}

export function recordedResult(
  block: JsonObject,
  record: StoredRecord,
  find?: FindOutput,
): RecordedResult {
  const file = asString(block.file);
  return {
    uuid: record.uuid ?? '',
    time: record.timestamp,
    text: unixLines((file === undefined ? undefined : find?.(file)) ?? textOf(block.content)),
    images: imagesOf(block.content),
    otherBlocks: toBlocks(block.content).filter(({ type }) => type !== 'text' && type !== 'image'),
    isError: block.is_error === true,
    spilled: file !== undefined,
    structured: record.toolUseResult ?? {},
    cwd: record.cwd,
  };
}

export interface StoredCall {
  id: Json | undefined;
  action: Action;
  record: StoredRecord;
  result: StoredRecord | undefined;
}

/** The calls in any records, for work that needs no transcript. A call with two results comes twice. */
export function callsIn(agent: Agent, records: StoredRecord[]): StoredCall[] {
  const blocks = records.flatMap((record) => blocksOf(record).map((block) => ({ block, record })));
  const results = groupBy(blocks, ({ block }) => block.tool_use_id);
  results.delete(undefined);
  return blocks.flatMap(({ block, record }) =>
    (block.type === 'tool_use' ? (results.get(block.id) ?? [undefined]) : []).map((answer) => {
      const result = answer && recordedResult(answer.block, unwrap(answer.record));
      const action = agent.actionOf({ ...recordedCall(block), result });
      return { id: block.id, action, record, result: answer?.record };
    }),
  );
}

/** A block that has no place of its own, shown plainly. */
export function plainPart(block: JsonObject): NoticePart {
  if (block.type === 'redacted_thinking') return noticePart('other', 'Encrypted thinking');
  if (block.type === 'image') return noticePart('other', 'Image');
  if (block.type === 'document') {
    const name = asString(block.title) ?? asString(block.media_type) ?? 'a document';
    return noticePart('other', `Attached ${name}`, asString(block.data));
  }
  return noticePart('other', 'Block of an unknown kind', jsonText(block.block ?? block, 2));
}
