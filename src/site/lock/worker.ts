// The service worker of a locked site: fetches each sealed file as it is asked for, and opens it.
// It keeps no page, so a withdrawn one cannot come back from here.
import { lookup } from 'mrmime';
import { isOwnPath, MAGIC, NONCE_BYTES, sealedFile } from '../../model/lock.ts';
import { fileOf, routes } from '../../model/routes.ts';
import { Keyring } from './keyring.ts';
import { fetchDescription, isMissing, nameOf, unseal, type Keys } from './keys.ts';
import type { Recipient, ToPage, ToWorker } from './messages.ts';
import { formPage, noticePage, picturePage, textPage, type Notice } from './pages.ts';

interface Lasting {
  waitUntil: (work: Promise<unknown>) => void;
}

interface Client extends Recipient {
  id: string;
  url: string;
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
    get: (id: string) => Promise<Client | undefined>;
    matchAll: (options: { includeUncontrolled: boolean }) => Promise<Client[]>;
  };
  oninstall: () => void;
  onmessage: (event: MessageEvent<ToWorker> & Lasting & { source: Client }) => void;
  onfetch: (event: FetchEvent) => void;
};

const { scope } = self.registration;
const base = new URL(scope).pathname;

/** The path below the base, if the address can be this archive's. */
function ownPath(address: string): string | undefined {
  const path = address.slice(scope.length).replace(/[?#].*/s, '');
  return address.startsWith(scope) && isOwnPath(path) ? path : undefined;
}

/** The tab that last spoke. A form may be at any address, such as the base without its slash. */
let speaker: string | undefined;

/** This archive's tabs. An archive below our base has tabs in our scope too, which hold other keys. */
async function openTabs(): Promise<Client[]> {
  const all = await self.clients.matchAll({ includeUncontrolled: true });
  return all.filter(({ id, url }) => id === speaker || ownPath(url) !== undefined);
}

const keyring = new Keyring(base, openTabs);

/** Named by their content, so the browser's cache may keep them. */
const NEVER_CHANGES = /^_astro\/|^pagefind\/.*\.pf_\w+$/;

function typeOf(file: string): string {
  const type = /\.(?:md|dot)$/.test(file) ? undefined : lookup(file);
  return `${type ?? 'text/plain'}; charset=utf-8`;
}

function respond(body: BodyInit, file: string, status = 200): Response {
  return new Response(body, {
    status,
    headers: {
      'content-type': typeOf(file),
      'x-content-type-options': 'nosniff',
      // A tab that shows a bare file asks the host for an icon, and would name the file.
      'referrer-policy': 'no-referrer',
    },
  });
}

/** Each file's version when it was last opened, so that a page can learn its own without a fetch. */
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
  const isHostsPage = response.headers.get('content-type')?.startsWith('text/html');
  const opened = await unseal(keys, file, sealed).then(
    (body): Opened => {
      const own = respond(body, file, status);
      // The nonce changes with the content, and only then.
      const version = `"${sealed.subarray(0, MAGIC.length + NONCE_BYTES).join('-')}"`;
      own.headers.set('etag', version);
      // So the browser need not ask again for the style sheet, fonts and scripts of every page.
      if (file.startsWith('_astro/'))
        own.headers.set('cache-control', 'max-age=31536000, immutable');
      versions.set(file, version);
      return own;
    },
    (): Opened => (!response.ok || isHostsPage ? 'missing' : 'damaged'),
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
  // The browser's cache may still have the form at this address.
  return fetch(request, { cache: 'reload' });
}

async function missingPage(keys: Keys, path: string, { url }: Request): Promise<Opened> {
  const isFolder =
    !path.endsWith('/') && typeof (await open(keys, fileAt(`${path}/`))) !== 'string';
  if (isFolder) return Response.redirect(url.replace(/[?#]|$/, '/$&'));
  return open(keys, fileOf(routes.notFound), 404);
}

/**
 * Wraps a text or an image in a page that has the lock's script. A bare file would stay in its tab,
 * and in the history, after Lock is pressed or the file is withdrawn.
 */
async function asPage(file: Response, path: string): Promise<Response> {
  const type = file.headers.get('content-type') ?? '';
  if (type.startsWith('image/')) return respond(picturePage(base, path), '.html');
  if (!/^text\/plain|json|xml/.test(type)) return file;
  return respond(textPage(base, await file.text()), '.html');
}

async function page(path: string, request: Request): Promise<Response> {
  const keys = await keyring.getOnArrival();
  // Asked each time, since a host may still have the files of an earlier passphrase.
  const [describing, opening] = [fetchDescription(base), keys && open(keys, fileAt(path))];
  // Its failure counts only if the site is still there.
  opening?.catch(() => undefined);
  const description = await describing;
  if (!description) return stepAside(request);
  const found = await opening;
  if (!found || keys?.check !== description.check) return respond(formPage(base), '.html');
  const opened = found === 'missing' ? await missingPage(keys, path, request) : found;
  if (typeof opened !== 'string') return asPage(opened, path);
  return respond(noticePage(base, opened === 'missing' ? 'updated' : opened), '.html', 502);
}

/** A page asks which version it is as it opens, and which is current when Back brings it out. */
async function version(path: string, { cache }: Request): Promise<Response> {
  const [keys, file] = [await keyring.get(), fileAt(path)];
  const isCurrent = async ({ check }: Keys) => check === (await fetchDescription(base))?.check;
  const isThere =
    (cache === 'force-cache' && versions.has(file)) ||
    (keys && (await isCurrent(keys)) && (await open(keys, file)) instanceof Response);
  const etag = isThere && versions.get(file);
  return new Response(null, { headers: etag ? { etag } : {} });
}

async function part(path: string, { request, clientId }: FetchEvent): Promise<Response> {
  if (request.method === 'HEAD') return version(path, request);
  const keys = await keyring.get();
  const opened = keys && (await open(keys, fileAt(path)));
  if (opened instanceof Response) return opened;
  const description = await fetchDescription(base);
  if (!description) return stepAside(request);
  // A page asks only for what was there when it was built.
  let notice: Notice = opened === 'damaged' ? opened : 'updated';
  if (keys?.check !== description.check) notice = keys ? 'changed' : 'locked';
  (await self.clients.get(clientId))?.postMessage({ type: 'notice', notice } satisfies ToPage, []);
  return respond('', '.txt', opened === 'missing' ? 404 : 502);
}

self.oninstall = () => void self.skipWaiting();

self.onmessage = (event) => {
  const answer = async ({ data, ports, source }: typeof event) => {
    if (data.type === 'unlock' || source.url.startsWith(scope)) speaker = source.id;
    else await keyring.getOnArrival();
    if (data.type === 'unlock') await keyring.set(data.keys, data.remember);
    if (data.type === 'lock') await keyring.set(undefined);
    ports[0]?.postMessage(data.type === 'lock' ? undefined : await keyring.get());
  };
  event.waitUntil(answer(event));
};

self.onfetch = (event) => {
  const { request } = event;
  const path = ownPath(request.url);
  if (path === undefined) {
    // The host may answer with the form, so the keys are taken from this tab before it leaves.
    if (request.mode === 'navigate' && request.method === 'GET')
      event.respondWith(keyring.getOnArrival().then(() => fetch(request)));
    return;
  }
  const unreachable = () => respond(noticePage(base, 'unreachable'), '.html', 503);
  event.respondWith(
    request.mode === 'navigate' ? page(path, request).catch(unreachable) : part(path, event),
  );
};
