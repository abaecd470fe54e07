import { homeOfSubagent, type OpenSession } from '../../archive/open.ts';
import { routes } from '../../model/routes.ts';
import type { Item } from '../../model/transcript.ts';
import { hash } from '../../util/ids.ts';

/** Where what a message refers to can be found. Each gives nothing for what is not there. */
export interface Links {
  image: (file: string) => string | undefined;
  subagent: (id: string) => { href: string; title: string } | undefined;
  message: (item: Item) => string | undefined;
  /** Moves a long result to a file of its own. Without this, it stays whole on the page. */
  longResult?: (text: string) => string;
}

/** A session's links on the site. `files` collects its long results, by file name. */
export function siteLinks(open: OpenSession, files: Map<string, string>): Links {
  const { id } = open.session;
  return {
    image: (file) => routes.sessionFile(id, file),
    subagent(agent) {
      const home = homeOfSubagent(open, agent);
      return home && { href: routes.thread(home), title: home.title };
    },
    message(item) {
      const address = open.addresses.get(item);
      return address && routes.message(address);
    },
    longResult(text) {
      const name = `${hash(text, 16)}.txt`;
      files.set(name, text);
      return routes.sessionFile(id, name);
    },
  };
}
