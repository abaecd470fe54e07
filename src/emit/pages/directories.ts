import type { Archive } from '../../archive/archive.ts';
import { directoriesOf, type Directory } from '../../archive/directories.ts';
import { directoryFrontmatter } from '../../model/catalogue.ts';
import { routes } from '../../model/routes.ts';
import { frontmatter } from '../frontmatter.ts';
import { element } from '../mdx/element.ts';
import { paged, rowOf } from './rows.ts';
import type { Output, PageBase, Paging } from './types.ts';

export interface DirectoriesPage extends PageBase {
  kind: 'directories';
  directories: { path: string; href: string; sessions: number; startedAt: string | null }[];
}

export interface DirectoryPage extends PageBase, Paging {
  kind: 'directory';
  mdx: string;
  sessions: number;
}

function directoryOutputs({ path, slug, sessions }: Directory): Output[] {
  return paged(sessions, (page) => routes.directory(slug, page)).map(({ values, ...paging }) => {
    const { page } = paging;
    const mdx = `directories/${slug}${page > 1 ? `~${page}` : ''}.mdx`;
    const fields = directoryFrontmatter.parse({ directory: path, sessions: sessions.length, page });
    const list = element(
      'Sessions',
      {},
      values.map((session) => element('Session', rowOf(session))).join('\n'),
    );
    return {
      pages: [{ kind: 'directory', title: path, mdx, sessions: sessions.length, ...paging }],
      content: new Map([[mdx, `${frontmatter(fields)}\n\n${list}\n`]]),
    };
  });
}

export function directoriesOutputs(archive: Archive): Output[] {
  const launched = directoriesOf(archive.sessions.values()).filter(({ own }) => own.length > 0);
  const index: DirectoriesPage = {
    kind: 'directories',
    route: routes.directories,
    title: 'Directories',
    directories: launched.map(({ path, slug, sessions }) => {
      return {
        path,
        href: routes.directory(slug),
        sessions: sessions.length,
        startedAt: sessions[0]?.startedAt ?? null,
      };
    }),
  };
  return [{ pages: [index] }, ...launched.flatMap(directoryOutputs)];
}
