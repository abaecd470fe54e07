// What a call asked for. Codex has several ways to run a command or apply a patch, and a script
// that does only one of those is read as that.
import {
  asArray,
  asObject,
  asString,
  isObject,
  parseJson,
  type Json,
  type JsonObject,
} from '../../util/json.ts';
import { quotePath } from '../../util/paths.ts';
import { parseArguments } from '../compose.ts';
import { agentName } from './subagents.ts';

export interface Request {
  name: string;
  input: JsonObject;
}

/** Tasks for subagents are encrypted as Fernet tokens, which show a reader nothing. */
const CIPHERTEXT = /^gAAAAA[\w=-]+$/;
/** How long to wait and how much to return, which say nothing of the work. */
const PLUMBING = new Set(['yield_time_ms', 'max_output_tokens', 'max_tokens']);
const SHELL_TOOLS = new Set(['shell', 'shell_command', 'exec_command', 'container.exec']);
const PATCH_COMMAND = /^apply_patch <<-? ?['"]?(\w+)['"]?\n([^]*)\n\1\s*$/;
/** A string literal. An unclosed one matches too, or each escaped quote would start another search. */
const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*("?)/g;

/** A command as it would be typed, without the shell that was started for it. */
export function commandLine(command: Json | undefined): string | undefined {
  const words = asArray(command).flatMap((word) => asString(word) ?? []);
  const isScript =
    /(?:sh|powershell|cmd)(?:\.exe)?$/i.test(words[0] ?? '') &&
    /^(?:-l?c|-Command|\/c)$/i.test(words.at(-2) ?? '');
  if (words.length === 0) return asString(command);
  return isScript
    ? words.at(-1)
    : words.map((word) => (/^[\w./:=+-]+$/.test(word) ? word : quotePath(word))).join(' ');
}

function fromScript(script: string): Request | undefined {
  // With its strings numbered, a script can be searched without their words getting in the way.
  const strings: (string | undefined)[] = [];
  const code = script.replace(STRING, (text, close) =>
    close ? `"${strings.push(asString(parseJson(text))) - 1}"` : text,
  );
  const [tool, ...others] = code.match(/\btools\b\.?\w*/g) ?? [];
  if (others.length > 0 || /\b(?:for|while|map|forEach|image)\b/.test(code)) return undefined;
  const literal = (name: string) => {
    const key = `(?:\\b${name}|"${strings.indexOf(name)}")`;
    const [, at, number] =
      new RegExp(`${key}\\s*:\\s*(?:"(\\d+)"|(\\d+))\\s*[,}]`).exec(code) ?? [];
    return number ?? strings[Number(at)];
  };
  const [cmd, workdir, session_id, chars] = ['cmd', 'workdir', 'session_id', 'chars'].map(literal);
  const patch = strings.find((text) =>
    /^\s*\*\*\* Begin Patch\n[^]*\n\*\*\* End Patch\s*$/.test(text ?? ''),
  );
  if (tool === 'tools.exec_command' && cmd)
    return { name: 'exec_command', input: { cmd, workdir } };
  if (tool === 'tools.write_stdin' && session_id)
    return { name: 'write_stdin', input: { session_id, chars } };
  const isPlain = patch && !/\.replace|\+/.test(code);
  return tool === 'tools.apply_patch' && isPlain
    ? { name: 'apply_patch', input: { input: patch } }
    : undefined;
}

function asWritten({ type, name, namespace, input, action, ...item }: JsonObject): Request {
  if (type === 'local_shell_call')
    return { name: 'shell', input: { command: asObject(action).command } };
  const given = item.arguments ?? input ?? action ?? {};
  const parsed = typeof item.arguments === 'string' ? parseArguments(item.arguments) : given;
  const server = /^mcp__.+?(?=_*$)/.exec(asString(namespace) ?? '')?.[0];
  const own = asString(name) ?? asString(type)?.replace(/_call$/, '') ?? '';
  return {
    name: server ? `${server}__${own.replace(/^_/, '')}` : own,
    input: isObject(parsed) ? parsed : { input: given },
  };
}

export function requestIn(item: JsonObject, cwd: string | undefined): Request {
  const written = asWritten(item);
  const script = written.name === 'exec' ? asString(written.input.input) : undefined;
  const { name, input: whole } = (script && fromScript(script)) || written;
  const input = Object.fromEntries(
    Object.entries(whole).filter(
      ([field, value]) =>
        value !== undefined &&
        !PLUMBING.has(field) &&
        !CIPHERTEXT.test(asString(value) ?? '') &&
        !(field === 'workdir' && value === cwd),
    ),
  );
  if (asString(input.target)?.startsWith('/root') && item.namespace === 'collaboration')
    input.target = agentName(input.target);
  if (!SHELL_TOOLS.has(name)) return { name, input };
  const { cmd, command = cmd, ...rest } = input;
  const [program, argument] = asArray(command);
  const line = commandLine(command);
  const patch = program === 'apply_patch' ? argument : PATCH_COMMAND.exec(line ?? '')?.[2];
  return patch
    ? { name: 'apply_patch', input: { input: patch, ...rest } }
    : { name: 'shell', input: { command: line ?? command, ...rest } };
}
