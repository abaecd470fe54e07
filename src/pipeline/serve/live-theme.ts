// Serves the team's logo and styles under `dev`, and reloads pages as their files change.
import { normalize } from 'node:path';
import type { AstroIntegration } from 'astro';
import { lookup } from 'mrmime';
import { errorMessage, explain } from '../../util/errors.ts';
import { oneAtATime } from '../../util/queue.ts';
import { loadTheme } from '../theme/theme.ts';
import type { Workspace } from '../workspace.ts';

/** The files are held in memory, since a withdrawal empties the server's public folder. */
export async function liveTheme(workspace: Workspace, base: string): Promise<AstroIntegration> {
  let theme = await loadTheme(workspace, base);
  // Watching outlasts a file's use, so that a file that was deleted is seen to come back.
  const watched = new Set<string>();
  return {
    name: 'stemma-theme',
    hooks: {
      'astro:server:setup': ({ server }) => {
        const watch = () => {
          for (const path of theme.inputs) watched.add(normalize(path));
          server.watcher.add([...watched]);
        };
        const update = async () => {
          try {
            theme = await loadTheme(workspace, base);
            watch();
            server.ws.send({ type: 'full-reload' });
          } catch (error) {
            const message = errorMessage(explain(error) ?? error);
            server.ws.send({ type: 'error', err: { message, stack: '' } });
          }
        };
        watch();
        // One at a time, so that an earlier save cannot finish last.
        const inTurn = oneAtATime();
        server.watcher.on('all', (_, path) => {
          if (watched.has(normalize(path))) void inTurn(update);
        });
        // Astro has taken the base off the address by now.
        server.middlewares.use(({ url = '' }, response, next) => {
          const bytes = theme.files.get(url);
          if (!bytes) {
            next();
            return;
          }
          response.writeHead(200, { 'content-type': lookup(url), 'cache-control': 'no-store' });
          response.end(bytes);
        });
      },
    },
  };
}
