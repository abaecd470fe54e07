import { join } from 'node:path';
import { scratch, succeed } from './stemma.ts';

export const PASSPHRASE = 'seven herons wade at déjà dawn';

/** Builds what a root has ingested into a new folder, locked, and gives that folder. */
export async function buildLocked(root, base, passphrase = PASSPHRASE) {
  const out = join(scratch(), 'site');
  await succeed(['build', '--root', root, '--lock', '--base', base, '--out', out], {
    env: { STEMMA_PASSPHRASE: passphrase },
  });
  return out;
}

export async function submit(page, passphrase, { remember = false } = {}) {
  await page.getByLabel('Passphrase').fill(passphrase);
  if (remember) await page.getByLabel('Remember on this device').check();
  await page.getByRole('button', { name: 'Unlock' }).click();
}

/** Waits for a page of the archive itself. */
export async function opened(page) {
  await page.locator('[data-lock]').waitFor();
  await page.waitForLoadState();
}

export async function unlock(page, { passphrase = PASSPHRASE, remember = false } = {}) {
  await submit(page, passphrase, { remember });
  await opened(page);
}
