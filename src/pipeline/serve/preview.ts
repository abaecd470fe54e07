import { existsSync, readFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import { join, relative } from 'node:path';
import { unescape } from 'node:querystring';
import sirv from 'sirv';
import { fileOf, routes } from '../../model/routes.ts';
import { StemmaError } from '../../util/errors.ts';
import { baseOfSite } from '../build/output-folder.ts';
import { isLoopbackHost, listen, LOOPBACK } from './loopback.ts';

/** Outside the site, or beside it in its folder, as a checkout's `.git` is. */
function isHidden(out: string, route: string): boolean {
  const path = unescape(route.replace(/[?#].*/s, ''));
  return relative(out, join(out, path)).startsWith('.');
}

/** Left to guess, a browser shows these in the wrong encoding. */
function setHeaders(response: ServerResponse, path: string): void {
  if (/\.(?:md|txt|diff)$/.test(path))
    response.setHeader('content-type', 'text/plain; charset=utf-8');
}

/** Serves a built site to this machine alone, under the base it was built for. Gives its address. */
export async function preview(out: string, port: number): Promise<string> {
  const base = baseOfSite(out);
  if (base === undefined) {
    throw new StemmaError(`There is no built site in ${out}.`, {
      hint: 'Build it first, or give the same --root and --out as the build.',
    });
  }
  // Without `etag`, sirv sends `no-store`, which keeps pages out of the back/forward cache.
  const serve = sirv(out, { dev: true, etag: true, extensions: ['html'], setHeaders });
  const server = createServer((request, response) => {
    const notFound = () => {
      const page = join(out, fileOf(routes.notFound));
      response
        .writeHead(404, { 'content-type': 'text/html' })
        .end(existsSync(page) ? readFileSync(page) : '');
    };
    const url = request.url ?? '/';
    if (!isLoopbackHost(request.headers.host)) {
      response.writeHead(403).end(`Open this preview at ${LOOPBACK} or localhost.`);
    } else if (url.startsWith(base) && !isHidden(out, url.slice(base.length))) {
      request.url = url.slice(base.length - 1);
      // sirv throws on a range that ends before it starts, and nothing here needs one.
      delete request.headers.range;
      serve(request, response, notFound);
    } else if (url === '/' || `${url}/` === base) {
      response.writeHead(302, { location: base }).end();
    } else {
      notFound();
    }
  });
  return `${await listen(server, port)}${base}`;
}
