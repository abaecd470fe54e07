// Pagefind's client never hears that its process has died, and would wait for its answer for ever.
// It does not give out that process either, so it is taken from Node as it is started.
import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { PagefindIndex } from 'pagefind';
import { errorMessage, StemmaError } from '../../model/errors.ts';

/** What the client says instead, when it finds out by writing to the process. */
const CLOSED = /backend (?:is )?closed/;

function stopped(cause: unknown): StemmaError {
  return new StemmaError('Pagefind stopped before it had made the search index.', {
    hint: 'It may have run out of memory: lower search.splitAboveMegabytes in the config, and build again. The store and the last site are intact.',
    cause,
  });
}

export function checked<T extends { errors: string[] }>(response: T): T {
  if (response.errors.length > 0) throw new Error(`Pagefind: ${response.errors.join('; ')}`);
  return response;
}

/** Runs `use` on a new index, in a process of its own. One at a time: the client has only one. */
export async function withIndex<T>(
  maxFragments: number,
  use: (index: PagefindIndex) => Promise<T>,
): Promise<T> {
  const { close, createIndex } = await import('pagefind');
  const work = async () => {
    const { index } = checked(await createIndex({ maxFragments }));
    if (!index) throw new Error('Pagefind gave neither an index nor an error.');
    return use(index);
  };
  try {
    return await new Promise<T>((resolve, reject) => {
      const watch = (message: unknown) =>
        (message as { process: ChildProcess }).process.once('exit', (code, signal) =>
          reject(stopped(signal ?? code)),
        );
      subscribe('child_process', watch);
      work().then(resolve, reject);
      unsubscribe('child_process', watch);
    });
  } catch (error) {
    throw CLOSED.test(errorMessage(error)) ? stopped(error) : error;
  } finally {
    await close();
  }
}
