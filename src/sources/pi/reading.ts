import { read, type Interpreter } from '../../agents/common/tools.ts';
import { LEFT_OUT } from '../../model/records.ts';

/** The last line of a file that was cut short, or the only one if none of it could be shown. */
const NOTE = /^(?:\[.*\]|\.\.\. \(.*\))$/;

/** pi gives a file as it is, so a whole read tells what later edits started from. */
export const readFile: Interpreter = (call) => {
  const action = read('path')(call);
  const { input, result } = call;
  if (action.kind !== 'read' || !result || result.isError || result.images.length > 0)
    return action;
  const { text } = result;
  const isWhole =
    (input.offset ?? 1) === 1 &&
    input.limit === undefined &&
    !text.startsWith('Read image file') &&
    !text.includes(LEFT_OUT) &&
    !NOTE.test(text.slice(text.lastIndexOf('\n') + 1));
  return isWhole && text !== '' ? { ...action, text } : action;
};
