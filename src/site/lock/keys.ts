// A locked site's keys in a browser, where no script can read their bytes.
// pipeline/lock/seal.ts makes what they open.
import {
  CHECK_PATH,
  labelOf,
  MAGIC,
  NAME_BYTES,
  NONCE_BYTES,
  normalisePassphrase,
  OPEN_FILES,
  PBKDF2_ROUNDS,
  type KeyPurpose,
  type LockDescription,
} from '../../model/lock.ts';

export interface Keys {
  seal: CryptoKey;
  name: CryptoKey;
  /** Equals the site's while the passphrase and the salt stay the same. */
  check: string;
}

const bytesOf = (text: string) => new TextEncoder().encode(text);

export async function nameOf({ name }: Pick<Keys, 'name'>, path: string): Promise<string> {
  const digest = new Uint8Array(
    await crypto.subtle.sign('HMAC', name, bytesOf(path)),
    0,
    NAME_BYTES,
  );
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export async function keysFrom(passphrase: string, hexSalt: string): Promise<Keys> {
  const { subtle } = crypto;
  const salt = Uint8Array.from(hexSalt.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const typed = await subtle.importKey(
    'raw',
    bytesOf(normalisePassphrase(passphrase)),
    'PBKDF2',
    false,
    ['deriveBits'],
  );
  const bits = await subtle.deriveBits(
    { name: 'PBKDF2', hash: 'SHA-256', salt, iterations: PBKDF2_ROUNDS },
    typed,
    256,
  );
  const secret = await subtle.importKey('raw', bits, 'HKDF', false, ['deriveKey']);
  const derive = (
    purpose: KeyPurpose,
    kind: AesDerivedKeyParams | HmacImportParams,
    use: KeyUsage,
  ) => {
    const how = {
      name: 'HKDF',
      hash: 'SHA-256',
      salt: new Uint8Array(),
      info: bytesOf(labelOf(purpose)),
    };
    return subtle.deriveKey(how, secret, kind, false, [use]);
  };
  const seal = await derive('seal', { name: 'AES-GCM', length: 256 }, 'decrypt');
  const name = await derive('name', { name: 'HMAC', hash: 'SHA-256', length: 256 }, 'sign');
  return { seal, name, check: await nameOf({ name }, CHECK_PATH) };
}

/** Rejects if the file was changed, or is another path's. */
export async function unseal(
  { seal }: Keys,
  path: string,
  sealed: Uint8Array<ArrayBuffer>,
): Promise<ReadableStream> {
  if (String.fromCharCode(...sealed.subarray(0, MAGIC.length)) !== MAGIC)
    throw new Error('The file is not sealed.');
  const start = MAGIC.length + NONCE_BYTES;
  const how = {
    name: 'AES-GCM',
    iv: sealed.subarray(MAGIC.length, start),
    additionalData: bytesOf(path),
  };
  const packed = await crypto.subtle.decrypt(how, seal, sealed.subarray(start));
  return new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
}

/** A storage bucket that may not be listed answers 403 for a file that it lacks. */
export const isMissing = ({ status }: Response) => [403, 404, 410].includes(status);

/** Undefined when there is no locked site at `base`. Rejects when the host does not answer. */
export async function fetchDescription(base: string): Promise<LockDescription | undefined> {
  const response = await fetch(base + OPEN_FILES.description, {
    cache: 'no-store',
    redirect: 'manual',
  });
  // The site has moved, or the host wants its own sign-in. Only a navigation can follow there.
  if (isMissing(response) || response.type === 'opaqueredirect') return undefined;
  if (!response.ok) throw new Error(`The host answered ${response.status}.`);
  const found = (await response.json().catch(() => undefined)) as
    Partial<LockDescription> | undefined;
  return typeof found?.salt === 'string' ? (found as LockDescription) : undefined;
}
