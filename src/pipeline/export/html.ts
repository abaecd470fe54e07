import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Extract } from '../../archive/extract.ts';
import type { OpenSession } from '../../archive/open.ts';
import { standalonePage } from '../../emit/pages/standalone.ts';
import { readText } from '../../util/files.ts';
import { compiledFolder } from '../../util/package.ts';
import { renderStandalone } from '../build/render.ts';
import { imagePaths } from '../images.ts';

function imageFinder({ store, session, ancestors }: OpenSession) {
  const paths = imagePaths(store, [session, ...ancestors]);
  return (file: string) => {
    const [path, type] = [paths.get(file), /\.(png|jpg|gif|webp)$/.exec(file)?.[1]];
    if (!path || !type) return undefined;
    return `data:image/${type.replace('jpg', 'jpeg')};base64,${readFileSync(path, 'base64')}`;
  };
}

export async function extractHtml(
  open: OpenSession,
  extract: Extract,
  timeZone: string,
): Promise<string> {
  const page = standalonePage(open, extract, imageFinder(open));
  const script = readText(join(compiledFolder, 'scripts', 'thread.js'));
  return new TextDecoder().decode(await renderStandalone({ page, script, timeZone }));
}
