// claude.ai has made documents in three ways. Each becomes an ordinary Write or Edit call.
import { editCall, writeCall } from '../../agents/claude-code/edits.ts';
import { asObject, asString, type JsonObject } from '../../util/json.ts';

const EXTENSIONS = new Map<unknown, string>([
  ['text/markdown', 'md'],
  ['text/html', 'html'],
  ['image/svg+xml', 'svg'],
  ['application/vnd.ant.mermaid', 'mmd'],
  ['application/vnd.ant.react', 'jsx'],
  ['python', 'py'],
  ['javascript', 'js'],
  ['typescript', 'ts'],
]);

/** One conversation's artifacts. An update names its artifact, but not its type. */
export class Artifacts {
  private readonly paths = new Map<string, string>();

  private pathOf({ id, type, language }: JsonObject): string {
    const name = asString(id) ?? 'artifact';
    const extension = EXTENSIONS.get(type) ?? EXTENSIONS.get(language) ?? 'txt';
    const path = this.paths.get(name) ?? `${name}.${extension}`;
    this.paths.set(name, path);
    return path;
  }

  /** A call that makes or edits a document, as a Write or an Edit. Other calls are left alone. */
  asEdit(call: JsonObject): JsonObject {
    const input = asObject(call.input);
    const isArtifact = call.name === 'artifacts';
    if (!isArtifact && call.name !== 'create_file' && call.name !== 'str_replace') return call;
    const path = isArtifact
      ? this.pathOf(input)
      : asString(input.path)?.replace(/^\/mnt\/user-data\/outputs\//, '');
    const { content = input.file_text, old_str: before, new_str: after = '' } = input;
    if (typeof before === 'string') return { ...call, ...editCall(path, before, after) };
    return content === undefined ? call : { ...call, ...writeCall(path, content) };
  }
}

/** In 2024, artifacts and the thoughts before them were tags in a reply's text. */
export function untagged(text: string): JsonObject[] {
  const blocks: JsonObject[] = [];
  const opening = /<(antArtifact|antThinking)\b([^<>]{0,1000})>/g;
  let start = 0;
  for (let match; (match = opening.exec(text));) {
    const [, tag = '', attributes = ''] = match;
    const end = text.indexOf(`</${tag}>`, opening.lastIndex);
    if (end === -1) break;
    const content = text.slice(opening.lastIndex, end).replace(/^\n/, '');
    const named = (name: string) => new RegExp(`\\b${name}="([^"]*)"`).exec(attributes)?.[1];
    const input = {
      id: named('identifier'),
      type: named('type'),
      language: named('language'),
      content,
    };
    blocks.push({ type: 'text', text: text.slice(start, match.index) });
    if (tag === 'antThinking') blocks.push({ type: 'thinking', thinking: content });
    else blocks.push({ type: 'tool_use', name: 'artifacts', input }, { type: 'tool_result' });
    start = opening.lastIndex = end + tag.length + 3;
  }
  blocks.push({ type: 'text', text: text.slice(start) });
  return blocks.filter((block) => asString(block.text)?.trim() !== '');
}
