import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fingerprintOfNotes } from '../../archive/notes/names.ts';
import { withLock } from '../../store/lock.ts';
import { errorMessage, explain } from '../../util/errors.ts';
import { remove } from '../../util/files.ts';
import { generate } from '../build/generate.ts';
import { prepare, type SiteOptions } from '../build/prepare.ts';
import { Units } from '../build/units.ts';
import type { Run } from '../run.ts';
import { LivePages } from './live-pages.ts';
import { serveLive } from './live-server.ts';
import { LOOPBACK } from './preview.ts';

/** Polling, unlike watching, also sees a folder that is made later and a file that is replaced. */
const POLL_MILLISECONDS = 250;

export interface DevOptions extends SiteOptions {
  port: number;
  /** Called after each regeneration, with the error's message if it failed. */
  onChange: (fault: string | undefined) => void;
}

/** Serves the site from Astro's development server, and gives its address. */
export async function develop(start: Run, options: DevOptions): Promise<string> {
  const { run, fingerprints, settings } = await prepare(start, options);
  const { workspace } = run;
  const work = join(workspace.scratch, 'dev');
  const site = { folder: join(work, 'public') };
  const destination = { workspace, settings, work, site, bundle: undefined };
  remove(work);
  // No build has 'dev' as its inputs, so none of a build's units is reused.
  const units = new Units(workspace, site.folder, 'dev');
  const regenerate = (wrap = (write: () => Promise<void>) => write()) =>
    withLock(workspace.locks, '.build', async () => {
      await wrap(() => generate(run, destination, units, fingerprints));
      units.startAgain();
    });

  let seen = fingerprintOfNotes(workspace.notes);
  await regenerate();
  const pages = new LivePages(work);
  const port = await serveLive(destination, options.port, pages.integration);

  const followNotes = async () => {
    for (;;) {
      await setTimeout(POLL_MILLISECONDS);
      try {
        const fingerprint = fingerprintOfNotes(workspace.notes);
        if (fingerprint === seen) continue;
        seen = fingerprint;
        await regenerate((write) => pages.update(write));
        options.onChange(undefined);
      } catch (error) {
        const fault = errorMessage(explain(error) ?? error);
        pages.showFault(fault);
        options.onChange(fault);
      }
    }
  };
  void followNotes();
  return `http://${LOOPBACK}:${port}${settings.base}`;
}
