// What a message's blocks hold.
import { textOf, toBlocks, type StoredRecord } from '../model/records.ts';
import { asNumber, asString, type Json, type JsonObject } from '../util/json.ts';
import { unixLines } from '../util/text.ts';
import { partsOfText, type InjectedPart, type Part } from './classify.ts';
import type { Image, ToolResult } from './types.ts';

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

/** A block that has no place of its own, shown plainly. */
export function plainPart(block: JsonObject): InjectedPart {
  const notice = { kind: 'notice', notice: 'other' } as const;
  if (block.type === 'redacted_thinking')
    return { ...notice, label: 'Encrypted thinking', text: '' };
  if (block.type === 'document') {
    const name = asString(block.title) ?? asString(block.media_type) ?? 'a document';
    return { ...notice, label: `Attached ${name}`, text: asString(block.data) ?? '' };
  }
  const text = JSON.stringify(block.block ?? block, null, 2);
  return { ...notice, label: 'Block of an unknown kind', text };
}

/** A user record's parts, with all that was typed in it joined as one. */
export function partsOf(content: Json | undefined): Part[] {
  const parts = toBlocks(content).flatMap((block) => {
    if (block.type === 'text') return partsOfText(asString(block.text) ?? '');
    return block.type === 'image' || block.type === 'tool_result' ? [] : [plainPart(block)];
  });
  const [first, ...others] = parts.filter((part) => part.kind === 'typed');
  if (first) first.text = [first, ...others].map((part) => part.text).join('\n\n');
  return parts.filter((part) => part.kind !== 'typed' || part === first);
}

export function resultOf(block: JsonObject, record: StoredRecord, find: FindOutput): ToolResult {
  const file = asString(block.file);
  return {
    uuid: record.uuid ?? '',
    time: record.timestamp,
    text: unixLines((file === undefined ? undefined : find(file)) ?? textOf(block.content)),
    images: imagesOf(block.content),
    otherBlocks: toBlocks(block.content).filter(({ type }) => type !== 'text' && type !== 'image'),
    isError: block.is_error === true,
    spilled: file !== undefined,
    twin: record.toolUseResult ?? {},
  };
}
