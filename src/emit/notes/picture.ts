import { imageMeta } from 'image-meta';
import { routes } from '../../model/routes.ts';
import { hash } from '../../util/ids.ts';
import type { Picture } from './resolve.ts';

const TYPES = ['png', 'jpg', 'gif', 'webp', 'avif', 'svg'];

/** Opened at its own address, an SVG is a page. As an image inside ours, it runs and loads nothing. */
function framed(svg: string, width = 640, height = 480): Buffer {
  const size = `width="${width}" height="${height}"`;
  const image = `<image ${size} href="data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}"/>`;
  return Buffer.from(
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${width} ${height}">${image}</svg>`,
  );
}

function measure(bytes: Uint8Array) {
  try {
    return imageMeta(bytes);
  } catch {
    return undefined;
  }
}

/** An image as it is published, named for its contents. Its bytes, not its name, say what it is. */
export async function publishedPicture(
  original: Buffer,
  redact: (text: string) => Promise<string>,
): Promise<{ picture: Picture; bytes: Buffer } | undefined> {
  const { type = '', width, height, orientation = 1 } = measure(original) ?? {};
  if (!TYPES.includes(type)) return undefined;
  const bytes =
    type === 'svg' ? framed(await redact(original.toString()), width, height) : original;
  const route = routes.noteFile(`${hash(bytes, 16)}.${type}`);
  // A photograph taken on its side is turned by the browser.
  const size = orientation > 4 ? { width: height, height: width } : { width, height };
  return { picture: { route, ...size }, bytes };
}
