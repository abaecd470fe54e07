// The service worker of a locked site: fetches each sealed file as it is asked for, and opens it.
// It keeps no page, so a withdrawn one cannot come back from here.
import { lookup } from 'mrmime';
import { isOwnPath, MAGIC, NONCE_BYTES, sealedFile } from '../../model/lock.ts';
import { fileOf, routes } from '../../model/routes.ts';
import { Keyring, type Tab } from './keyring.ts';
import { fetchDescription, isMissing, nameOf, unseal, type Keys } from './keys.ts';
import type { ToPage, ToWorker } from './messages.ts';
import { formPage, noticePage, type Notice } from './pages.ts';

interface Lasting {
  waitUntil: (work: Promise<unknown>) => void;
}

interface FetchEvent {
  request: Request;
  clientId: string;
  respondWith: (response: Promise<Response>) => void;
}

/** What we use of a worker's scope. TypeScript cannot load its own types for it beside the DOM's. */
declare const self: {
  registration: ServiceWorkerRegistration;
  skipWaiting: () => Promise<void>;
  clients: {
    get: (id: string) => Promise<Tab | undefined>;
    matchAll: (options: { includeUncontrolled: boolean }) => Promise<Tab[]>;
  };
  oninstall: () => void;
  onmessage: (event: MessageEvent<ToWorker> & Lasting) => void;
  onfetch: (event: FetchEvent) => void;
};

const { scope } = self.registration;
const base = new URL(scope).pathname;

/** The path below the base, if the address can be this archive's. */
function ownPath(address: string): string | undefined {
  const path = address.slice(scope.length).replace(/[?#].*/s, '');
  return address.startsWith(scope) && isOwnPath(path) ? path : undefined;
}

const keyring = new Keyring(base, async () =>
  (await self.clients.matchAll({ includeUncontrolled: true })).filter(({ url }) =>
    url.startsWith(scope),
  ),
);

/** Named by their content, so the browser's cache may keep them. */
const NEVER_CHANGES = /^_astro\/|^pagefind\/.*\.pf_\w+$/;

function typeOf(file: string): string {
  const type = /\.(?:md|dot)$/.test(file) ? undefined : lookup(file);
  return `${type ?? 'text/plain'}; charset=utf-8`;
}

function respond(body: BodyInit, file: string, status = 200): Response {
  return new Response(body, {
    status,
    headers: { 'content-type': typeOf(file), 'x-content-type-options': 'nosniff' },
  });
}

/** By file, as it was last opened. A page asks for its own, which then needs no second fetch. */
const versions = new Map<string, string>();

type Opened = Response | 'missing' | 'damaged';

async function open(
  keys: Keys,
  file: string,
  status = 200,
  cache: RequestCache = NEVER_CHANGES.test(file) ? 'default' : 'no-store',
): Promise<Opened> {
  // The page's address would tell the host what is being read.
  const response = await fetch(base + sealedFile(await nameOf(keys, file)), {
    cache,
    referrerPolicy: 'no-referrer',
  });
  if (!response.ok && !isMissing(response))
    throw new Error(`The host answered ${response.status}.`);
  const sealed = new Uint8Array(await response.arrayBuffer());
  const isPage = response.headers.get('content-type')?.startsWith('text/html');
  const opened = await unseal(keys, file, sealed).then(
    (body): Opened => {
      const own = respond(body, file, status);
      // The nonce changes with the content, and only then.
      const version = `"${sealed.subarray(0, MAGIC.length + NONCE_BYTES).join('-')}"`;
      own.headers.set('etag', version);
      versions.set(file, version);
      return own;
    },
    (): Opened => (!response.ok || isPage ? 'missing' : 'damaged'),
  );
  // The cache may hold what the host said in the middle of a deployment.
  return typeof opened === 'string' && cache === 'default'
    ? open(keys, file, status, 'reload')
    : opened;
}

function fileAt(path: string): string {
  try {
    return fileOf(`/${path}`);
  } catch {
    // A stray % names no file.
    return path;
  }
}

/** The site at this address is locked no longer, or is gone. */
async function stepAside(request: Request): Promise<Response> {
  await self.registration.unregister();
  return fetch(request);
}

async function missingPage(keys: Keys, path: string, { url }: Request): Promise<Opened> {
  const isFolder =
    !path.endsWith('/') && typeof (await open(keys, fileAt(`${path}/`))) !== 'string';
  if (isFolder) return Response.redirect(url.replace(/[?#]|$/, '/$&'));
  return open(keys, fileOf(routes.notFound), 404);
}

async function page(path: string, request: Request): Promise<Response> {
  const keys = await keyring.get();
  // Asked each time, since a host may still have the files of an earlier passphrase.
  const [description, found] = await Promise.all([
    fetchDescription(base),
    keys && open(keys, fileAt(path)),
  ]);
  if (!description) return stepAside(request);
  if (!found || keys?.check !== description.check) return respond(formPage(base), '.html');
  const opened = found === 'missing' ? await missingPage(keys, path, request) : found;
  if (typeof opened !== 'string') return opened;
  return respond(noticePage(base, opened === 'missing' ? 'updated' : opened), '.html', 502);
}

async function part(path: string, { request, clientId }: FetchEvent): Promise<Response> {
  const keys = await keyring.get();
  const isProbe = request.method === 'HEAD';
  const etag = isProbe && request.cache === 'force-cache' && versions.get(fileAt(path));
  if (keys && etag) return new Response(null, { headers: { etag } });
  const opened = keys && (await open(keys, fileAt(path)));
  if (opened instanceof Response) return opened;
  const description = await fetchDescription(base);
  if (!description) return stepAside(request);
  if (isProbe) return new Response(null);
  if (!keys) return respond('The archive is locked.', '.txt', 403);
  // A page asks only for what was there when it was built.
  const notice: Notice =
    keys.check !== description.check ? 'changed' : opened === 'damaged' ? opened : 'updated';
  (await self.clients.get(clientId))?.postMessage({ type: 'notice', notice } satisfies ToPage, []);
  return respond('', '.txt', opened === 'missing' ? 404 : 502);
}

self.oninstall = () => void self.skipWaiting();

self.onmessage = (event) => {
  const answer = async ({ data, ports }: typeof event) => {
    if (data.type === 'unlock') await keyring.set(data.keys, data.remember);
    if (data.type === 'lock') await keyring.set(undefined);
    ports[0]?.postMessage(data.type === 'lock' ? undefined : await keyring.get());
  };
  event.waitUntil(answer(event));
};

self.onfetch = (event) => {
  const { request } = event;
  const path = ownPath(request.url);
  if (path === undefined) return;
  const unreachable = () => respond(noticePage(base, 'unreachable'), '.html', 503);
  event.respondWith(
    request.mode === 'navigate' ? page(path, request).catch(unreachable) : part(path, event),
  );
};
