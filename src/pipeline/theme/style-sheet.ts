// Bundles a team's style sheet with its imports, and gathers the fonts and images that it names.
import { readFileSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { bundleAsync, type UrlDependency } from 'lightningcss';
import { publishedPicture } from '../../emit/notes/picture.ts';
import { routes } from '../../model/routes.ts';
import { errorMessage, StemmaError } from '../../util/errors.ts';
import { readText, isFile } from '../../util/files.ts';
import { hash } from '../../util/ids.ts';
import { shorten } from '../../util/text.ts';

const FONT = /\.(?:woff2?|ttf|otf)$/i;

/** The pages' content security policy would block these in silence. */
const ELSEWHERE = /^(?:[a-z][\w+.-]*:|\/\/)/i;

/** A part of the page, or a file that the host serves beside the archive. */
const ON_THE_HOST = /^(?:#|\/(?!\/))/;

/** The file that an address in the style sheet `from` names. `where` starts the error's message. */
function fileAt(address: string, from: string, where = from): string {
  if (ELSEWHERE.test(address)) {
    throw new StemmaError(
      `${where}: pages load only files of their own site, not ${shorten(address, 80)}.`,
      {
        hint: 'Save it as a file beside the style sheet, and give its relative path.',
      },
    );
  }
  const path = resolve(dirname(from), unescape(address.replace(/[?#].*/s, '')));
  if (isFile(path)) return path;
  throw new StemmaError(`${where}: there is no file ${path}.`, {
    hint: 'Give its path from the style sheet.',
  });
}

async function bundled(filename: string, inputs: string[]) {
  // Lightning CSS wraps what a resolver throws, and the hint would be lost.
  let refusal: unknown;
  const resolver = {
    read(path: string) {
      inputs.push(path);
      return readText(path);
    },
    resolve(address: string, from: string) {
      try {
        return fileAt(address, from);
      } catch (error) {
        refusal = error;
        throw error;
      }
    },
  };
  try {
    return await bundleAsync({ filename, resolver, analyzeDependencies: true, minify: true });
  } catch (error) {
    if (refusal instanceof StemmaError) throw refusal;
    const { fileName = filename, loc } = error as { fileName?: string; loc?: { line: number } };
    const cause = errorMessage(error).replace(/\.$/, '');
    throw new StemmaError(`${fileName}:${loc?.line ?? 1}: ${cause}.`, {
      hint: 'Correct the style sheet, and run the command again. It has to be plain CSS.',
      cause: error,
    });
  }
}

/** Only fonts and images are published, so a slip in a path cannot put any other file on the site. */
async function assetAt(path: string, where: string): Promise<{ name: string; bytes: Buffer }> {
  const bytes = readFileSync(path);
  if (FONT.test(path)) return { name: hash(bytes, 16) + extname(path).toLowerCase(), bytes };
  const found = await publishedPicture(bytes, (text) => Promise.resolve(text));
  if (found) return { name: hash(bytes, 16) + extname(found.picture.route), bytes: found.bytes };
  throw new StemmaError(`${where}: ${path} is neither a font nor an image.`, {
    hint: 'Give a WOFF, TTF or OTF font, or a PNG, JPEG, GIF, WebP, AVIF or SVG image.',
  });
}

/** `files` are by route, and `inputs` are the paths of all that was read. */
export async function bundleStyles(filename: string) {
  const inputs: string[] = [];
  const files = new Map<string, Uint8Array>();
  const addressOf = async ({ url, loc }: UrlDependency) => {
    if (ON_THE_HOST.test(url)) return url;
    const where = `${loc.filePath}:${loc.start.line}`;
    const path = fileAt(url, loc.filePath, where);
    const { name, bytes } = await assetAt(path, where);
    inputs.push(path);
    files.set(routes.themeFile(`files/${name}`), bytes);
    return `files/${name}`;
  };

  const { code, dependencies } = await bundled(filename, inputs);
  let css = new TextDecoder().decode(code);
  for (const dependency of dependencies ?? []) {
    if (dependency.type !== 'url') continue;
    const address = JSON.stringify(await addressOf(dependency));
    css = css.replaceAll(`"${dependency.placeholder}"`, () => address);
  }
  return { css, files, inputs };
}
