// Seals and opens a locked site's files. site/lock/keys.ts opens them in a browser.
import { createCipheriv, createDecipheriv, createHmac, hkdfSync, pbkdf2Sync } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import {
  CHECK_PATH,
  labelOf,
  LOCK_FORMAT,
  MAGIC,
  NAME_BYTES,
  NONCE_BYTES,
  PBKDF2_ROUNDS,
  type KeyPurpose,
  type LockDescription,
} from '../../model/lock.ts';

/** Plain data, since it passes to workers. */
export interface Lock {
  keys: Record<KeyPurpose, Uint8Array>;
  description: LockDescription;
}

const CIPHER = 'aes-256-gcm';
const KEY_BYTES = 32;
const TAG_BYTES = 16;

/** Nearly as small as the default level, in half the time. */
const GZIP_LEVEL = 4;

export function nameOf({ keys }: Pick<Lock, 'keys'>, path: string): string {
  return createHmac('sha256', keys.name).update(path).digest().toString('hex', 0, NAME_BYTES);
}

export function lockFrom(passphrase: string, salt: string): Lock {
  const secret = pbkdf2Sync(
    passphrase,
    Buffer.from(salt, 'hex'),
    PBKDF2_ROUNDS,
    KEY_BYTES,
    'sha256',
  );
  const keyFor = (purpose: KeyPurpose) =>
    new Uint8Array(hkdfSync('sha256', secret, '', labelOf(purpose), KEY_BYTES));
  const keys = { seal: keyFor('seal'), name: keyFor('name'), nonce: keyFor('nonce') };
  return { keys, description: { format: LOCK_FORMAT, salt, check: nameOf({ keys }, CHECK_PATH) } };
}

export function seal({ keys }: Lock, path: string, data: string | Uint8Array): Buffer {
  const packed = gzipSync(data, { level: GZIP_LEVEL });
  // The nonce is a hash of the path and the bytes, so a file keeps it and no two texts share one.
  // No path holds a NUL, so no two pairs give the same input.
  const digest = createHmac('sha256', keys.nonce).update(`${path}\0`).update(packed).digest();
  const nonce = digest.subarray(0, NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, keys.seal, nonce).setAAD(Buffer.from(path));
  return Buffer.concat([
    Buffer.from(MAGIC),
    nonce,
    cipher.update(packed),
    cipher.final(),
    cipher.getAuthTag(),
  ]);
}

/** Throws if the file was changed, or is another path's. */
export function unseal({ keys }: Lock, path: string, sealed: Buffer): Buffer {
  if (sealed.toString('latin1', 0, MAGIC.length) !== MAGIC)
    throw new Error('The file is not sealed.');
  const start = MAGIC.length + NONCE_BYTES;
  const nonce = sealed.subarray(MAGIC.length, start);
  const decipher = createDecipheriv(CIPHER, keys.seal, nonce, { authTagLength: TAG_BYTES })
    .setAAD(Buffer.from(path))
    .setAuthTag(sealed.subarray(-TAG_BYTES));
  return gunzipSync(
    Buffer.concat([decipher.update(sealed.subarray(start, -TAG_BYTES)), decipher.final()]),
  );
}
