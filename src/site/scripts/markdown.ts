// Makes a variant of a session's Markdown, for the clipboard or for a file.
import { assemble, READERS_ORIGIN, type Variants } from '../../model/downloads.ts';
import { routes } from '../../model/routes.ts';
import { linkTo } from './dom.ts';

async function fetchFresh(path: string): Promise<Response> {
  const response = await fetch(path, { cache: 'no-cache' });
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response;
}

/** The pieces come from the first page as it is now, since this one may be older than the file. */
async function fetchVariant(session: string, variant: string | undefined) {
  const textAt = async (route: string) => (await fetchFresh(linkTo(route))).text();
  const [html, file] = await Promise.all([
    textAt(routes.session(session)),
    textAt(routes.markdown(session)),
  ]);
  const page = new DOMParser().parseFromString(html, 'text/html');
  const given = page.querySelector<HTMLElement>('[data-variants]')?.dataset.variants ?? 'null';
  const variants = JSON.parse(
    given.startsWith('/') ? await textAt(given) : given,
  ) as Variants | null;
  if (variants?.length !== file.length) throw new Error('The site is being deployed.');
  return { file, pieces: variant === 'conversation' ? variants.conversation : variants.everything };
}

export function withOrigin(text: string): string {
  return text.replaceAll(`](${READERS_ORIGIN}/`, `](${location.origin}/`);
}

/** Images stay addresses: as data they would flood whatever this is pasted into. */
export async function markdownToCopy(session: string, variant?: string): Promise<string> {
  const { file, pieces } = await fetchVariant(session, variant);
  return assemble(file, pieces, withOrigin);
}

const IMAGE = new RegExp(String.raw`!?\[Image\]\(${READERS_ORIGIN}(/[^\s/]\S*/([\w.]+))\)`, 'g');

async function dataAddress(path: string): Promise<string> {
  const bytes = await (await fetchFresh(path)).arrayBuffer();
  const type = `image/${path.replace(/.*\./, '').replace('jpg', 'jpeg')}`;
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.readAsDataURL(new Blob([bytes], { type }));
  });
}

/** The file holds its images, after all its text so that they are in no reader's way. */
export async function markdownToSave(session: string, variant?: string): Promise<string> {
  const { file, pieces } = await fetchVariant(session, variant);
  const images = new Map<string, string>();
  const refer = (_: string, path: string, name: string) => {
    images.set(name, path);
    return `![Image][${name}]`;
  };
  const text = assemble(file, pieces, (own) => withOrigin(own.replace(IMAGE, refer)));
  const definitions = [...images].map(async ([name, path]) => {
    // One image that cannot be fetched should not cost the reader the text.
    const address = await dataAddress(path).catch(() => location.origin + path);
    return `\n[${name}]: ${address}\n`;
  });
  return text + (await Promise.all(definitions)).join('');
}
