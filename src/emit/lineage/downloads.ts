import type { Family } from '../../archive/lineage/families.ts';
import { routes, withBase } from '../../model/routes.ts';
import { DIAGRAM_LIMITS, drawDiagram } from '../diagram/draw.ts';
import type { Output, SiteSettings } from '../pages/types.ts';
import { toDot, toMermaid } from './formats.ts';

type DownloadFormat = 'mmd' | 'svg' | 'dot';

export function formatsOf({ members }: Family): DownloadFormat[] {
  return members.length <= DIAGRAM_LIMITS.trusted.maxNodes ? ['svg', 'mmd', 'dot'] : ['mmd', 'dot'];
}

/** Adds the downloads that family pages offer. Drawing is slow, so reused outputs skip this. */
export async function withDownloads(
  output: Output,
  { origin = '', base }: SiteSettings,
): Promise<Output> {
  const link = (id: string) => origin + withBase(base, routes.session(id));
  const files = new Map(output.files);
  for (const page of output.pages) {
    if (page.kind !== 'family') continue;
    const { root, members } = page.family;
    const source = toMermaid(members, { link });
    const writers = {
      mmd: () => source,
      dot: () => toDot(members, { link }),
      svg: () => drawDiagram(source, 'family', { trusted: true, standalone: true }),
    };
    for (const format of formatsOf(page.family)) {
      const text = await writers[format]();
      if (text === undefined) throw new Error(`Mermaid could not draw the family of ${root}.`);
      files.set(routes.familyFile(root, format), text);
    }
  }
  return { ...output, files };
}
