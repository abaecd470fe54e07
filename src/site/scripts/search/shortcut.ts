import { routes } from '../../../model/routes.ts';

const HASH = /^(?=.*\d)[\da-f]{7,64}$/i;
const FILE_NAME = /^(?!.*:\/\/)[^\s"]*\.[a-z]\w{0,5}$/i;

/** Commits and files have lists of their own, which say more about one than its mentions do. */
export function shortcutFor(typed: string): { route: string; text: string } | undefined {
  const query = `?${new URLSearchParams({ q: typed }).toString()}`;
  if (HASH.test(typed))
    return { route: routes.commits() + query, text: `Look for the commit ${typed}` };
  if (FILE_NAME.test(typed))
    return { route: routes.files() + query, text: `Look for the history of the file ${typed}` };
  return undefined;
}
