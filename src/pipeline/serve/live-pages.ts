import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { AstroIntegration, HookParameters } from 'astro';
import sirv from 'sirv';
import { NOTES_FOLDER } from '../../site/locals.ts';
import { filesBelow, readText } from '../../util/files.ts';

const POLL_MILLISECONDS = 50;
const MAX_POLLS = 200;

/** Changes the pages under a running development server. */
export class LivePages {
  private server: HookParameters<'astro:server:setup'>['server'] | undefined;
  private fault: string | undefined;
  private settled: Promise<unknown> = Promise.resolve();
  /** Astro writes this list of the collection's modules again, but goes on using the old one. */
  private readonly moduleList: string;

  readonly integration: AstroIntegration = {
    name: 'stemma',
    hooks: {
      'astro:server:setup': ({ server }) => {
        this.server = server;
        // A page that was reloading just then, or is opened later, is told too.
        server.ws.on('connection', () => this.showFault(this.fault));
        // Half-way through an update, a list would link to a page that is not there yet.
        server.middlewares.use((_, __, next) => {
          void this.beforeRequest()
            .then(() => this.settled)
            .then(() => next());
        });
        // Vite serves only the files that its watcher has seen, which lags behind an update.
        const files = sirv(server.config.publicDir, { dev: true, etag: true, extensions: [] });
        server.middlewares.use((request, response, next) => {
          // sirv throws on a range that ends before it starts, and nothing here needs one.
          delete request.headers.range;
          files(request, response, next);
        });
      },
    },
  };

  /** `beforeRequest` lets the owner start an update that its next poll would be too late for. */
  constructor(
    private readonly work: string,
    private readonly beforeRequest: () => Promise<void>,
  ) {
    this.moduleList = join(work, '.astro', 'content-modules.mjs');
  }

  /** Requests wait while `write` runs. Then browsers reload. */
  update(write: () => Promise<void>): Promise<void> {
    this.fault = undefined;
    const updated = write().then(() => this.reload());
    this.settled = updated.catch(() => undefined);
    return updated;
  }

  /** Shows a message over every page, until the next update. */
  showFault(message: string | undefined): void {
    this.fault = message;
    if (message !== undefined) this.server?.ws.send({ type: 'error', err: { message, stack: '' } });
  }

  private async reload(): Promise<void> {
    for (let polls = 0; polls < MAX_POLLS && !this.hasEveryNote(); polls += 1) {
      await setTimeout(POLL_MILLISECONDS);
    }
    for (const { moduleGraph, hot } of Object.values(this.server?.environments ?? {})) {
      moduleGraph.onFileChange(this.moduleList);
      hot.send({ type: 'full-reload' });
    }
  }

  /** Whether Astro, which watches the copied notes, has added them all to the collection. */
  private hasEveryNote(): boolean {
    const copies = filesBelow(join(this.work, NOTES_FOLDER));
    return [this.moduleList, join(this.work, '.astro', 'data-store.json')].every((file) => {
      const text = existsSync(file) ? readText(file) : '';
      return copies.every((copy) => text.includes(copy));
    });
  }
}
