// What is kept of a call's end: what the model was given, and not the terminal's longer form of it.
import { asObject, asObjects, asString, type JsonObject } from '../../util/json.ts';
import { imageBlock, type Outcome } from '../common/thread.ts';

interface Result extends Outcome {
  text: string;
  images: JsonObject[];
}

const SHELL = /^(?:(?:read|write)_)?(?:bash|powershell|local_shell)$/;
/** A command that fails still has `success`, and only this last line tells. */
const EXIT = /\n?<(?:exited|shellId: .{1,200} completed) with exit code (-?\d+)>\s*$/;

export function imagesIn(blocks: JsonObject[]): JsonObject[] {
  return blocks.flatMap(({ mimeType, data }) =>
    data && asString(mimeType)?.startsWith('image/') ? [imageBlock(data)] : [],
  );
}

export function resultOf(tool: string, { success, result, error }: JsonObject): Result {
  const { content, binaryResultsForLlm, contents } = asObject(result);
  const { message, code } = asObject(error);
  const whole = asString(message ?? error ?? content) ?? '';
  const exit = SHELL.test(tool) ? EXIT.exec(whole) : null;
  const exitCode = exit ? Number(exit[1]) : undefined;
  return {
    text: whole.slice(0, exit?.index),
    images: imagesIn(asObjects(binaryResultsForLlm ?? contents)),
    isError: success === false || !!exitCode,
    status: code === 'rejected' || code === 'denied' ? 'refused' : undefined,
    exitCode,
    type: tool === 'create' && success !== false ? 'create' : undefined,
  };
}
