import { join } from 'node:path';
import { sessionFiles, storedNames } from '../store/layout.ts';

/** The paths of some sessions' stored images, by name. A fork's may be in any ancestor's folder. */
export function imagePaths(store: string, sessions: { id: string }[]): Map<string, string> {
  return new Map(
    sessions.flatMap(({ id }) => {
      const { images } = sessionFiles(store, id);
      return storedNames(images).map((name) => [name, join(images, name)] as const);
    }),
  );
}
