// What each page of a locked site adds: the Lock button, downloads, and the worker's notices.
import { make } from '../scripts/dom.ts';
import type { Keys } from './keys.ts';
import { askForKeys, attemptName, lockChannel, WORKER_PATIENCE, type ToPage } from './messages.ts';
import { NOTICES, type Notice } from './pages.ts';

const base = document.documentElement.dataset.base ?? '/';
const { serviceWorker } = navigator;
const channel = lockChannel(base);
const banner = make('p', { className: 'lock-notice', role: 'alert' });

/** Held for the worker, which loses its own whenever the browser stops it. */
let keys: Keys | undefined;
let isLocking = false;

function show(notice: Notice): void {
  banner.textContent = NOTICES[notice];
  // Here, since the style sheet may be the file that failed.
  banner.style.cssText = 'position: sticky; top: 0; background: var(--bad-soft, Canvas)';
  document.body.prepend(banner);
}

function askWorker(type: 'keys' | 'lock'): Promise<Keys | undefined> {
  const { controller } = serviceWorker;
  return controller
    ? askForKeys(controller, { type }, WORKER_PATIENCE)
    : Promise.resolve(undefined);
}

/** The page goes at once, whether or not the form can be fetched. */
function clear(): void {
  [keys, isLocking] = [undefined, true];
  document.body.replaceChildren();
  document.title = '';
}

/** The browser fetches a `download` link without the worker, and so would save the passphrase form. */
async function download(link: HTMLAnchorElement): Promise<void> {
  const response = await fetch(link.href);
  // The worker has said why.
  if (!response.ok) return;
  const name = link.download || decodeURIComponent(link.pathname.split('/').at(-1) ?? '');
  // With its own type, a browser would add .txt to the name.
  const file = new Blob([await response.blob()], { type: 'application/octet-stream' });
  make('a', { href: URL.createObjectURL(file), download: name }).click();
}

sessionStorage.removeItem(attemptName(base));

serviceWorker.onmessage = ({ data, ports }: MessageEvent<ToPage>) => {
  if (data.type === 'notice') show(data.notice);
  else ports[0]?.postMessage(keys);
};

void askWorker('keys').then((given) => (keys = isLocking ? undefined : given));

channel.onmessage = ({ data }: MessageEvent<'locking' | 'locked'>) => {
  if (data === 'locking') clear();
  else location.reload();
};

document.querySelector('[data-lock]')?.addEventListener('click', () => {
  // The other tabs forget the keys first, or the worker would get them back from there.
  channel.postMessage('locking');
  clear();
  void askWorker('lock').then(() => {
    channel.postMessage('locked');
    location.reload();
  });
});

addEventListener('click', (event) => {
  const link = event.target instanceof Element && event.target.closest('a[download]');
  if (!(link instanceof HTMLAnchorElement) || link.protocol === 'blob:') return;
  event.preventDefault();
  download(link).catch(() => show('unreachable'));
});

/** Changes with the page's content. Null if the page is gone. */
async function version(cache: RequestCache): Promise<string | null> {
  return (await fetch(address, { method: 'HEAD', cache })).headers.get('etag');
}

// Back may bring a page out of the browser's memory that has been withdrawn since.
const address = location.href;
const shown = version('force-cache').catch(() => null);
addEventListener('pageshow', ({ persisted }) => {
  if (!persisted) return;
  Promise.all([shown, version('no-store')]).then(
    ([before, now]) => {
      if (before !== now) location.reload();
    },
    () => show('unreachable'),
  );
});
