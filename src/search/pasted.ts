// What a shell, an editor, a compiler or git puts around a path. Runs in browsers too.

const OPENING = /^(?:(?:\+\+\+|---) |["'`]+|\((?=.*\)[,.]?$))/;
const CLOSING = /(?:["'`]+|(?<!\(\d+(?:, ?\d+)?)\))[,.]?$/;
const LINE_NUMBER =
  /(?<=\D|[\\/.].*)(?::\d+(?:[:-]\d+)?(?::.*)?|:|\(\d+(?:, ?\d+)?\):?|#l\d+(?:-l?\d+)?)$/i;

export function pastedPath(typed: string): string {
  return typed
    .trim()
    .replace(OPENING, '')
    .replace(CLOSING, '')
    .replace(LINE_NUMBER, '')
    .replace(/^file:\/\/(?:\/(?=[a-z]:))?/i, '');
}

/** "Copy as path" adds quotes, which would demand a home folder that the archive never holds. */
export function withoutPathQuotes(query: string): string {
  return query.replace(/"((?:[a-z]:[\\/]|\/(?:users|home)\/)[^"\s]+)"/gi, '$1');
}
