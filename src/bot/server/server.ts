import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { Probot } from 'probot';
import type { AppCredentials } from '../../github/credentials.js';
import { messageOf } from '../../user-error.js';
import { jobHandler, type Service } from './jobs.js';
import { listenOn } from './listen.js';
import type { Metrics } from './metrics.js';
import { queueJobsOnWebhooks, webhookPath } from './webhooks.js';

export interface ServerOptions extends Service {
  readonly credentials: AppCredentials;
  readonly baseUrl: string;
  readonly webhookSecret: string;
  readonly host: string;
  readonly port: number;
  /** When to sweep, as a cron expression. */
  readonly schedule: string;
  readonly metrics?: Metrics;
}

export interface RunningServer {
  readonly port: number;
  /** Stops listening and drains the queue. */
  stop(graceMs: number): Promise<void>;
}

/** GitHub sends none that is larger. */
const maxPayloadBytes = 25 * 1024 * 1024;

/** Listens for webhooks, works the queue, and sweeps now and on the schedule. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { app, bot, queue, log, credentials, baseUrl, host, port, metrics } = options;
  // Probot checks and routes the webhooks. Its own clients are never used: requests go through src/github.
  const probot = new Probot({ ...credentials, baseUrl, secret: options.webhookSecret, log });
  let login: string | undefined;
  queueJobsOnWebhooks(probot, queue, bot, () => login);
  const webhooks = await probot.getNodeMiddleware({ path: webhookPath });

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url?.split('?')[0];
    if (path === '/ping') response.end('PONG');
    else if (path === '/metrics' && metrics)
      response.setHeader('content-type', metrics.contentType).end(await metrics.text());
    else if (Number(request.headers['content-length']) > maxPayloadBytes) response.writeHead(413).end();
    else if (!(await webhooks(withSizeLimit(request), response))) response.writeHead(404).end();
    else metrics?.onWebhook(response.statusCode);
  }
  const server = createServer((request, response) => {
    route(request, response).catch((error: unknown) => {
      log.error({ reason: messageOf(error) }, 'Request failed');
      response.destroy();
    });
  });
  const boundPort = await listenOn(server, host, port);

  const plain = jobHandler({ onOutcome: metrics?.onOutcome, ...options });
  const handle = metrics?.measured(plain) ?? plain;
  await queue.work(async (job, attempt) => {
    const next = await handle(job, attempt);
    login ??= await app.login().catch(() => undefined);
    return next;
  });
  await queue.schedule(options.schedule, { kind: 'sweep' });
  await queue.add({ kind: 'sweep' }, { background: true });

  return {
    port: boundPort,
    async stop(graceMs) {
      server.close();
      await queue.drain(graceMs);
      server.closeAllConnections();
    },
  };
}

/** A chunked body declares no length. Unlike `on`, `prependListener` does not start the flow before its reader is there. */
function withSizeLimit(request: IncomingMessage): IncomingMessage {
  let bytes = 0;
  return request.prependListener('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > maxPayloadBytes) request.destroy(new Error('The payload is too large'));
  });
}
