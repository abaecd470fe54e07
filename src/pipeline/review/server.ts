// The review's page, on loopback. Only a tab that has the address's token can read or act.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import type { ReviewAction } from '../../model/review.ts';
import { sessionFiles } from '../../store/layout.ts';
import { errorMessage, explain } from '../../util/errors.ts';
import { hash } from '../../util/ids.ts';
import { parseJson } from '../../util/json.ts';
import { compiledFolder, packageRoot } from '../../util/package.ts';
import { oneAtATime } from '../../util/queue.ts';
import { isLoopbackHost, listen } from '../serve/loopback.ts';
import type { Decider } from './decide.ts';
import type { Pending } from './pending.ts';

const [session, message] = [z.string(), z.string()];
const stepsSchema: z.ZodType<ReviewAction[]> = z.array(
  z.union([
    z.strictObject({ action: z.enum(['keep-session', 'drop']), session }),
    z.strictObject({ action: z.literal('keep-item'), session, message, item: z.string() }),
    z.strictObject({ action: z.literal('withdraw'), session, message }),
    z.strictObject({ action: z.enum(['keep', 'redact']), value: z.string() }),
  ]),
);

const SITE = join(packageRoot, 'src', 'site');

/** The same for every archive, so they need no token. */
const ASSETS = new Map<string, [type: string, file: string]>([
  ['/', ['text/html', join(SITE, 'review', 'page.html')]],
  ['/page.css', ['text/css', join(SITE, 'review', 'page.css')]],
  ['/tokens.css', ['text/css', join(SITE, 'styles', 'tokens.css')]],
  ['/page.js', ['text/javascript', join(compiledFolder, 'review', 'page.js')]],
]);

const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src blob: data:; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

type Reply = [status: number, type: string, body: string | Buffer];

const json = (value: unknown): Reply => [200, 'application/json', JSON.stringify(value)];
const refusal = (status: number, why: string): Reply => [status, 'text/plain; charset=utf-8', why];

export interface ReviewServer {
  address: string;
  /** Settles when the person has finished. */
  finished: Promise<void>;
}

export async function serveReview(
  store: string,
  pending: Pending,
  decider: Decider,
  port: number,
): Promise<ReviewServer> {
  const token = randomBytes(24).toString('base64url');
  const digest = (given = '') => Buffer.from(hash(given));
  const inTurn = oneAtATime();

  const answer = async (request: IncomingMessage, response: ServerResponse): Promise<Reply> => {
    const { method, url = '', headers } = request;
    const { host = '', origin = `http://${host}`, authorization } = headers;
    if (!isLoopbackHost(host) || origin !== `http://${host}`)
      return refusal(403, 'Open the address that `stemma review` printed.');
    const asset = method === 'GET' ? ASSETS.get(url) : undefined;
    if (asset) return [200, `${asset[0]}; charset=utf-8`, readFileSync(asset[1])];
    if (!timingSafeEqual(digest(authorization), digest(`Bearer ${token}`)))
      return refusal(
        403,
        'Open the whole address that `stemma review` printed, with what follows the #.',
      );

    if (method === 'GET' && url === '/list') return json(pending.list());
    const image = pending.all('images').find((one) => url === `/images/${one.session}/${one.file}`);
    if (method === 'GET' && image) {
      const file = join(sessionFiles(store, image.session).images, image.file);
      return [200, 'application/octet-stream', readFileSync(file)];
    }
    if (method === 'POST' && url === '/finish') {
      // Waits for the decisions that are still being carried out.
      await inTurn(() => undefined);
      response.once('close', () => server.close().closeAllConnections());
      return json({});
    }
    if (method !== 'POST' || url !== '/decide') return refusal(404, 'There is nothing here.');
    const steps = stepsSchema.safeParse(parseJson(await text(request))).data;
    if (!steps) return refusal(400, 'That is no list of decisions.');
    await inTurn(async () => {
      for (const step of steps) await decider.carryOut(step);
    });
    return json(pending.list());
  };

  const server = createServer((request, response) => {
    void answer(request, response)
      .catch((error: unknown) => {
        const fault = explain(error);
        return refusal(
          fault ? 409 : 500,
          fault ? `${fault.message} ${fault.hint}` : errorMessage(error),
        );
      })
      .then(([status, type, body]) =>
        response.writeHead(status, { ...HEADERS, 'content-type': type }).end(body),
      );
  });
  const origin = await listen(server, port);
  // After a #, the token reaches no log and no Referer.
  return {
    address: `${origin}/#${token}`,
    finished: new Promise((resolve) => server.once('close', resolve)),
  };
}
