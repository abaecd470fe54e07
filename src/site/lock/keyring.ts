// Where the service worker keeps the keys: on the device if the reader chose so, and else only in
// memory. A browser stops an idle worker, so the archive's open tabs then hold them too.
import type { Keys } from './keys.ts';
import { askForKeys, type Recipient } from './messages.ts';

const TAB_PATIENCE = 1000;
const TABLE = 'keys';

export class Keyring {
  private held: { keys: Keys; isRemembered: boolean } | undefined;
  /** Counts changes, so that a slow search for the keys cannot undo a lock. */
  private changes = 0;

  /** Several archives may share an origin, so each has its keys under its own `base`. */
  constructor(
    private readonly base: string,
    private readonly openTabs: () => Promise<Recipient[]>,
  ) {}

  async get(): Promise<Keys | undefined> {
    if (this.held) return this.held.keys;
    const { changes } = this;
    const stored = (await this.onDevice('readonly', (table) => table.get(this.base))) as
      Keys | undefined;
    const keys = stored ?? (await fromTabs(await this.openTabs()));
    if (changes !== this.changes) return this.get();
    this.held = keys && { keys, isRemembered: stored !== undefined };
    return keys;
  }

  /**
   * For a reader who may be arriving after the last tab was closed. Not for a page's own requests:
   * as one page gives way to the next, the browser briefly lists neither.
   */
  async getOnArrival(): Promise<Keys | undefined> {
    if (this.held?.isRemembered === false && (await this.openTabs()).length === 0)
      this.held = undefined;
    return this.get();
  }

  async set(keys: Keys | undefined, remember = false): Promise<void> {
    const write = (table: IDBObjectStore) =>
      keys && remember ? table.put(keys, this.base) : table.delete(this.base);
    await this.onDevice('readwrite', write);
    this.changes += 1;
    this.held = keys && { keys, isRemembered: remember };
  }

  /** Gives undefined where the browser allows no storage, and the keys then last as long as the tabs. */
  private onDevice(
    mode: IDBTransactionMode,
    use: (table: IDBObjectStore) => Pick<IDBRequest, 'result'>,
  ): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const opening = indexedDB.open('stemma');
      opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE);
      opening.onerror = reject;
      opening.onsuccess = () => {
        const transaction = opening.result.transaction(TABLE, mode);
        const request = use(transaction.objectStore(TABLE));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = reject;
        opening.result.close();
      };
    }).catch(() => undefined);
  }
}

function fromTabs(tabs: Recipient[]): Promise<Keys | undefined> {
  const answers = tabs.map(async (tab) => {
    const keys = await askForKeys(tab, { type: 'keys' }, TAB_PATIENCE);
    if (!keys) throw new Error('The tab is locked.');
    return keys;
  });
  return Promise.any(answers).catch(() => undefined);
}
