// Paths as transcripts record them: from any platform, and never opened.

export function isWindowsPath(path: string): boolean {
  return /^(?:[A-Za-z]:(?:[\\/]|$)|\\\\|~\\)/.test(path);
}

/** With forward slashes and no trailing one, so that teammates' paths compare equal. */
export function normalisePath(path: string): string {
  const slashed = isWindowsPath(path) ? path.replaceAll('\\', '/') : path;
  const trimmed = slashed.normalize('NFC').replace(/(?<=[^/])\/+$/, '');
  return trimmed.replace(/^[a-z](?=:)/, (drive) => drive.toUpperCase());
}

export function isAtOrBelow(directory: string, path: string): boolean {
  return path === directory || path.startsWith(directory === '/' ? '/' : `${directory}/`);
}

/** A path from the launch directory when it lies inside it; otherwise whole. */
export function pathFrom(directory: string | null, path: string): string {
  const file = normalisePath(path);
  if (directory === null || file === directory || !isAtOrBelow(directory, file)) return file;
  return file.slice(directory === '/' ? 1 : directory.length + 1);
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

export function extensionOf(path: string): string {
  const name = baseName(path).toLowerCase();
  return name.slice(name.lastIndexOf('.') + 1);
}

/** Whether a normalised path starts from a root, a home folder or a drive. */
export function isWholePath(path: string): boolean {
  return /^(?:[/~]|[A-Z]:)/.test(path);
}

/** `isAtOrBelow`, with case ignored where Windows would ignore it. */
export function holdsPath(directory: string, path: string, isWindows: boolean): boolean {
  return isWindows
    ? isAtOrBelow(directory.toLowerCase(), path.toLowerCase())
    : isAtOrBelow(directory, path);
}

/** Quotes a path for a POSIX shell. A leading `~/` stays unquoted, so that it still expands. */
export function quotePath(path: string): string {
  const [, home = '', rest = ''] = /^(~(?:\/|$))?(.*)$/s.exec(path) ?? [];
  const word = /^[\w./:+-]*$/.test(rest) ? rest : `'${rest.replaceAll("'", "'\\''")}'`;
  return (home || (rest.startsWith('-') ? './' : '')) + word;
}

const LONG_PATH = 40;

/** A long path by as many of its last names as fit, and at least one. */
export function shortPath(path: string): string {
  if (path.length <= LONG_PATH) return path;
  const tail = path.slice(1 - LONG_PATH);
  const fitting = tail.search(/[/\\]./);
  const start = fitting === -1 ? -baseName(path).length - 1 : fitting - tail.length;
  return path.length + start > 0 ? `…${path.slice(start)}` : path;
}

/** Shortens the whole paths in a line of text. Web addresses stay. */
export function withShortPaths(text: string): string {
  return text.replace(/(?<=^|[\s"'(=])(?:~|[A-Z]:)?[/\\][^\s"']+/g, shortPath);
}
