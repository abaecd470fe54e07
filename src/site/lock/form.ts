// The passphrase form. It gives the keys to the service worker, and then opens the same address again.
import { isOwnPath, LOCK_FORMAT, OPEN_FILES, type LockDescription } from '../../model/lock.ts';
import { routes, withBase } from '../../model/routes.ts';
import { fetchDescription, keysFrom } from './keys.ts';
import { askForKeys, attemptName, WORKER_PATIENCE } from './messages.ts';
import { NOTICES, type Notice } from './pages.ts';

const base = document.documentElement.dataset.base ?? '/';
const form = document.querySelector('form') as HTMLFormElement;
const button = form.querySelector('button') as HTMLButtonElement;
const [, field, remember] = form.querySelectorAll('input');

class Refusal extends Error {
  constructor(readonly notice: Notice) {
    super(notice);
  }
}

function show(error: unknown): void {
  const notice = error instanceof Refusal ? error.notice : 'unreachable';
  (document.querySelector('[role=alert]') as HTMLElement).textContent = NOTICES[notice];
  form.hidden = notice === 'insecure' || notice === 'unsupported';
  if (notice === 'wrong') field?.select();
}

async function startWorker(): Promise<ServiceWorker> {
  if (!isSecureContext) throw new Refusal('insecure');
  await currentDescription();
  try {
    navigator.serviceWorker.onmessage = ({ ports }) => ports[0]?.postMessage(undefined);
    const registration = await navigator.serviceWorker.register(base + OPEN_FILES.worker);
    // `ready` may be that of another archive, further up the same host.
    const worker = registration.active ?? registration.waiting ?? registration.installing;
    while (worker && !['activated', 'redundant'].includes(worker.state))
      await new Promise((resolve) =>
        worker.addEventListener('statechange', resolve, { once: true }),
      );
    if (registration.active && 'DecompressionStream' in window) return registration.active;
  } catch {
    // Browsers refuse in several ways, and the remedy is the same.
  }
  throw new Refusal('unsupported');
}

async function currentDescription(): Promise<LockDescription> {
  const description = await fetchDescription(base);
  if (description?.format === LOCK_FORMAT) return description;
  throw new Refusal('updated');
}

/** A second try within this time means that the first led back to the form. */
const LOOP_MILLISECONDS = 5000;

function enter(isAutomatic: boolean): void {
  const last = Number(sessionStorage.getItem(attemptName(base)));
  if (isAutomatic && Date.now() - last < LOOP_MILLISECONDS) throw new Refusal('bypassed');
  sessionStorage.setItem(attemptName(base), String(Date.now()));
  const { href, pathname, search, hash } = location;
  const isOwn = pathname.startsWith(base) && isOwnPath(pathname.slice(base.length));
  const elsewhere =
    `${pathname}/` === base ? base + search + hash : withBase(base, routes.notFound);
  // A reload would keep the form's scroll position and ignore the anchor, and going to the current
  // address would only scroll. So the tab is first given another address.
  history.replaceState(null, '', `${base}?unlocking`);
  location.replace(isOwn ? href : elsewhere);
}

const starting = startWorker();

async function unlock(): Promise<void> {
  const worker = await starting.catch(startWorker);
  const { salt, check } = await currentDescription();
  const keys = await keysFrom(field?.value ?? '', salt);
  if (keys.check !== check) throw new Refusal('wrong');
  const message = { type: 'unlock', keys, remember: remember?.checked ?? false } as const;
  if (!(await askForKeys(worker, message, WORKER_PATIENCE))) throw new Refusal('unsupported');
  enter(false);
}

form.addEventListener('submit', (event) => {
  event.preventDefault();
  button.disabled = true;
  void unlock()
    .catch(show)
    .finally(() => (button.disabled = false));
});

/** A hard reload bypasses the worker and shows the form, though the archive is still unlocked. */
async function resume(): Promise<void> {
  const keys = await askForKeys(await starting, { type: 'keys' }, WORKER_PATIENCE);
  if (!keys || button.disabled) return;
  if (keys.check !== (await currentDescription()).check) throw new Refusal('changed');
  enter(true);
}

resume().catch(show);
