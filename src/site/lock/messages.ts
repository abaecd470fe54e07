// What a locked site's pages and its service worker say to each other.
import type { Keys } from './keys.ts';
import type { Notice } from './pages.ts';

/** The worker answers each with the keys that it has afterwards, if any. */
export type ToWorker =
  { type: 'unlock'; keys: Keys; remember: boolean } | { type: 'lock' | 'keys' };

/** A page answers `keys` with those that it holds, if any. */
export type ToPage = { type: 'notice'; notice: Notice } | { type: 'keys' };

/** A tab or the service worker. */
export interface Recipient {
  postMessage: (message: unknown, transfer: Transferable[]) => void;
}

/** Gives the recipient's keys, or undefined if it has none or does not answer in time. */
export function askForKeys(
  recipient: Recipient,
  message: ToWorker | ToPage,
  milliseconds: number,
): Promise<Keys | undefined> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }: MessageEvent<Keys | undefined>) => resolve(data);
    setTimeout(() => resolve(undefined), milliseconds);
    recipient.postMessage(message, [port2]);
  });
}

export const WORKER_PATIENCE = 10_000;

/** Tells every tab of the archive, and those that Back has kept, that it was locked. */
export const lockChannel = (base: string) => new BroadcastChannel(`stemma ${base}`);

/** Set in a tab as it leaves the form, and cleared by the page that opens. */
export const attemptName = (base: string) => `stemma-unlocking ${base}`;
