// Where a session ran. Its header has only a hash of that.
import { hash } from '../../util/ids.ts';
import { asArray, asObject, asObjects, asString, type JsonObject } from '../../util/json.ts';
import { isWholePath } from '../../util/paths.ts';
import type { ChatLog } from './log.ts';
import { isSessionContext, partsOf, textsIn } from './parts.ts';

const WORKSPACE =
  /(?:\*\*Workspace Directories:\*\*\s+- |currently working in the directory: )(.+)/;
/** As in "Successfully overwrote file: /srv/a.txt" and "Directory listing for /srv:". */
const PATH_IN_RESULT = /(?:^|\s)((?:[A-Za-z]:\\|\/)[^\n:]*)/;
const LONGEST_PATH = 500;

function pathsIn({ args, result, resultDisplay }: JsonObject): string[] {
  const { output } = asObject(asObject(partsOf(result)[0]?.functionResponse).response);
  const printed = PATH_IN_RESULT.exec(asString(output)?.slice(0, LONGEST_PATH) ?? '')?.[1];
  return [...Object.values(asObject(args)), asObject(resultDisplay).filePath, printed]
    .flatMap((value) => asString(value) ?? [])
    .filter((text) => text.length <= LONGEST_PATH && isWholePath(text));
}

/** The folder with this hash, if it lies above any path that a call named. */
function folderWithHash(wanted: string, messages: JsonObject[]): string | undefined {
  const paths = messages.flatMap(({ toolCalls }) => asObjects(toolCalls).flatMap(pathsIn));
  for (const path of new Set(paths)) {
    for (const { index } of path.matchAll(/[\\/]|$/g))
      if (hash(path.slice(0, index), 64) === wanted) return path.slice(0, index);
  }
  return undefined;
}

export function directoryIn({ header, steps }: ChatLog): string | undefined {
  const messages = steps.flatMap((step) => ('message' in step ? [step.message] : []));
  const [context = ''] = textsIn(messages.find(isSessionContext)?.content);
  return (
    WORKSPACE.exec(context)?.[1]?.trim() ??
    asString(asArray(header.directories)[0]) ??
    folderWithHash(asString(header.projectHash) ?? '', messages)
  );
}
