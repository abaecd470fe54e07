import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sirv from 'sirv';
import { errorCode, StemmaError } from '../model/errors.ts';
import { fileOf, routes } from '../model/routes.ts';
import { baseOfSite } from './output-folder.ts';

const LOOPBACK = '127.0.0.1';

/** Serves a built site to this machine alone, under the base it was built for. Gives its address. */
export async function preview(out: string, port: number): Promise<string> {
  const base = baseOfSite(out);
  if (base === undefined) {
    throw new StemmaError(`There is no built site in ${out}.`, {
      hint: 'Build it first, or give the same --root and --out as the build.',
    });
  }
  const serve = sirv(out, { dev: true, extensions: ['html'] });
  const server = createServer((request, response) => {
    const notFound = () => {
      const page = join(out, fileOf(routes.notFound));
      response
        .writeHead(404, { 'content-type': 'text/html' })
        .end(existsSync(page) ? readFileSync(page) : '');
    };
    const url = request.url ?? '/';
    // Another site could point its own name at this machine to read the archive.
    if (!/^(?:127\.0\.0\.1|localhost)(?::\d+)?$/.test(request.headers.host ?? '')) {
      response.writeHead(403).end(`Open this preview at ${LOOPBACK} or localhost.`);
    } else if (url.startsWith(base) && !/\/\.git(?:$|\/)/.test(url)) {
      request.url = url.slice(base.length - 1);
      serve(request, response, notFound);
    } else if (url === '/' || `${url}/` === base) {
      response.writeHead(302, { location: base }).end();
    } else {
      notFound();
    }
  });
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    const cause = errorCode(error) === 'EADDRINUSE' ? 'is in use' : 'cannot be used';
    throw new StemmaError(`Port ${port} ${cause}.`, {
      hint: 'Choose another with --port.',
      cause: error,
    });
  }
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${base}`;
}
