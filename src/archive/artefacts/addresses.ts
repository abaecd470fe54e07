// An artefact's route is its path wherever that is safe. `~` marks every part that is not.
import { routes } from '../../model/routes.ts';
import { hash, slugWithHash } from '../../util/ids.ts';
import { PLANS } from './changes.ts';

const PLAIN = /^(?! )[\p{L}\p{N}\p{M} ._+@()-]+(?<![. ])$/u;
/** A page's own file, and the names that Windows keeps for devices. */
const RESERVED = /^(?:index\.html$|(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))/i;
const MAX_NAME_BYTES = 120;
const MAX_PATH_BYTES = 400;

const ROOTS = new Map([
  ['', '~root'],
  ['~', '~home'],
  [PLANS, PLANS],
]);

function standIn(name: string): string {
  return slugWithHash(name).replace(/-?(\w{8})$/, '~$1');
}

function safeName(name: string): string {
  if (!PLAIN.test(name) || RESERVED.test(name) || Buffer.byteLength(name) > MAX_NAME_BYTES)
    return standIn(name);
  // Many hosts neither upload nor serve a name that starts with a dot.
  return name.startsWith('.') ? `~${name}` : name;
}

function namesOf(path: string): string[] {
  const names = path.split('/').map((name, at) => (at === 0 && ROOTS.get(name)) || safeName(name));
  return Buffer.byteLength(names.join('/')) > MAX_PATH_BYTES ? ['~long', standIn(path)] : names;
}

/** Gives one session's paths their routes. Of two that differ only in case, the first keeps its name. */
export function routeGiver(session: string): (path: string) => string {
  const spellings = new Map<string, string>();
  return (path) => {
    const folder = namesOf(path).reduce((above, name) => {
      const wanted = `${above}${name}/`;
      const folded = wanted.toLowerCase().toUpperCase().normalize('NFD');
      if (!spellings.has(folded)) spellings.set(folded, wanted);
      return spellings.get(folded) === wanted ? wanted : `${above}${name}~${hash(name, 8)}/`;
    }, '');
    // A bracket would end a Markdown link.
    const encoded = encodeURI(folder).replaceAll('(', '%28').replaceAll(')', '%29');
    return `${routes.artefacts()}${session}/${encoded}`;
  };
}
