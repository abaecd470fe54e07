import { imageMeta } from 'image-meta';
import { routes } from '../../model/routes.ts';
import { hash } from '../../util/ids.ts';
import type { Picture } from './link.ts';

const TYPES = ['png', 'jpg', 'gif', 'webp', 'avif', 'svg'];

/** An SVG opened directly can run scripts. Wrapped as an image in our own SVG, it is inert. */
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

/** An image as published, named by its hash. Its type is read from its bytes, not its name. */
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
