// What every server of Stemma's shares: it answers this machine alone.
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { errorCode, StemmaError } from '../../util/errors.ts';

export const LOOPBACK = '127.0.0.1';

/** Another site could point its own name at this machine to read the archive. */
export function isLoopbackHost(host = ''): boolean {
  return /^(?:127\.0\.0\.1|localhost)(?::\d+)?$/.test(host);
}

/** Gives the server's origin. */
export async function listen(server: Server, port: number): Promise<string> {
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    const cause = errorCode(error) === 'EADDRINUSE' ? 'is in use' : 'cannot be used';
    throw new StemmaError(`Port ${port} ${cause}.`, {
      hint: 'Choose another with --port.',
      cause: error,
    });
  }
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
}
