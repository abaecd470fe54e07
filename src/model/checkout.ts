// The git checkout that a session ran in, and the records that the store keeps of it.

export interface Checkout {
  root: string;
  /** As `host/owner/name`. */
  remote: string | null;
}

/** Holds a checkout as it was found on the disk. */
export const CHECKOUT_RECORD = 'checkout';

/** Marks a session on a Windows drive under WSL, which its path no longer shows once it is `~`. */
export const WSL_RECORD = 'wsl-drive';

export function isOnWslDrive(path: string): boolean {
  return /^\/mnt\/[a-z](?:\/|$)/.test(path);
}

/** False for a name with a redaction in it too, since that could stand for several repositories. */
export function isRemoteName(name: string): boolean {
  return /^\w[\w.-]*(?:\/(?!\.+(?:\/|$))[\w.~%-]+)+$/.test(name);
}

const URL_FORM = /^(?:https?|git|(?:git\+)?ssh):\/\/(?:.*@)?([^/:@]+)(?::\d*)?\/([^?#]+)/i;
const SCP_FORM = /^(?:[^/]*@)?([\w.-]{2,}):(?!\/\/)\/?(.+)/;

/** A remote's address as `host/owner/name`, with no user, password or port. Null for a local path. */
export function remoteName(address: string): string | null {
  const [, host = '', path = ''] = URL_FORM.exec(address) ?? SCP_FORM.exec(address) ?? [];
  const name = `${host.toLowerCase()}/${path.replace(/(?:\.git)?\/?$/, '')}`;
  return isRemoteName(name) ? name : null;
}
