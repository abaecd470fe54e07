// Static hosts on this machine's loopback address, which know nothing of Stemma.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { lookup } from 'mrmime';
import { vi } from 'vitest';
import { writeFiles } from './ingest.ts';
import { scratch } from './stemma.ts';

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * Serves files and `404.html`, and lets browsers keep the files for ten minutes, as GitHub Pages does.
 * `folders` gives each base its folder. A test deploys by changing it, and answers for the host with `first`.
 */
export async function serveFiles(folders, { missingStatus = 404, redirectsHtml = false } = {}) {
  const server = createServer((request, response) => {
    host.requests.push({ url: request.url, referer: request.headers.referer });
    if (host.first?.(request, response)) return;
    const path = decodeURI(new URL(request.url, host.origin).pathname);
    const [base] = Object.keys(folders)
      .filter((base) => `${path}/`.startsWith(base))
      .sort((a, b) => b.length - a.length);
    if (!base) return response.writeHead(404).end();
    if (redirectsHtml && path.endsWith('.html'))
      return response.writeHead(308, { location: path.replace(/(index)?\.html$/, '') }).end();
    const name = join(folders[base], path.replace(/\/$/, '/index.html').slice(base.length));
    const found = [name, ...(redirectsHtml ? [`${name}.html`] : [])].find((file) =>
      statSync(file, { throwIfNoEntry: false })?.isFile(),
    );
    const file = found ?? join(folders[base], '404.html');
    response
      .writeHead(found ? 200 : missingStatus, {
        'content-type': lookup(file) ?? 'application/octet-stream',
        ...(found && { 'cache-control': 'max-age=600' }),
      })
      .end(readFileSync(file));
  });
  const stop = () => server.close().closeAllConnections();
  const host = { origin: await listen(server), folders, requests: [], first: undefined, stop };
  return host;
}

/** An nginx of its own, with no more than a static site's settings. */
export async function serveWithNginx(folders) {
  const probe = createServer();
  const origin = await listen(probe);
  await once(probe.close(), 'close');
  const locations = Object.entries(folders).map(
    ([base, folder]) => `location ${base} { alias ${folder}/; error_page 404 ${base}404.html; }`,
  );
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  // With no master process it stays this user, who alone may read the scratch folder.
  const config = `daemon off; master_process off; pid nginx.pid; events {}
    http {
      include /etc/nginx/mime.types; default_type application/octet-stream; access_log off;
      ${temporary.map((name) => `${name}_temp_path ${scratch()};`).join(' ')}
      server { listen ${new URL(origin).host}; ${locations.join(' ')} }
    }`;
  const prefix = writeFiles({ 'nginx.conf': config });
  const child = spawn('nginx', ['-p', prefix, '-c', 'nginx.conf', '-e', 'error.log'], {
    env: { PATH: `${process.env.PATH}:/usr/sbin` },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  await once(child, 'spawn');
  await vi.waitFor(() => fetch(origin), 10_000);
  return { origin, stop: () => child.kill() };
}
