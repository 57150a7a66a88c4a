import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { Probot } from 'probot';
import type { AppCredentials } from '../github/credentials.js';
import { messageOf, UserError } from '../user-error.js';
import { jobHandler, type Service } from './jobs.js';
import { listen } from './webhooks.js';

export interface ServerOptions extends Service {
  readonly credentials: AppCredentials;
  readonly baseUrl: string;
  readonly webhookSecret: string;
  readonly host: string;
  readonly port: number;
  /** When to sweep, as a cron expression. */
  readonly schedule: string;
}

export interface RunningServer {
  readonly port: number;
  /** Stops listening and drains the queue. */
  stop(graceMs: number): Promise<void>;
}

export const webhookPath = '/api/github/webhooks';
/** GitHub sends none that is larger. */
const maxPayloadBytes = 25 * 1024 * 1024;

/** Listens for webhooks, works the queue, and sweeps now and on the schedule. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { app, bot, queue, log, credentials, baseUrl, host, port } = options;
  // Probot checks and routes the webhooks. Its own clients are never used: requests go through src/github.
  const probot = new Probot({ ...credentials, baseUrl, secret: options.webhookSecret, log });
  let login: string | undefined;
  listen(probot, queue, bot, () => login);
  const webhooks = await probot.getNodeMiddleware({ path: webhookPath });

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url?.split('?')[0] === '/ping') response.end('PONG');
    else if (Number(request.headers['content-length']) > maxPayloadBytes) response.writeHead(413).end();
    else if (!(await webhooks(request, response))) response.writeHead(404).end();
  }
  const server = createServer((request, response) => {
    route(request, response).catch((error: unknown) => {
      log.error({ reason: messageOf(error) }, 'Request failed');
      response.destroy();
    });
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new UserError(`Cannot listen on ${host}:${port} (${messageOf(error)}). Set HOST or PORT to a free address.`);
  }

  const handle = jobHandler(options);
  await queue.work(async (job, attempt) => {
    const next = await handle(job, attempt);
    login ??= await app.login().catch(() => undefined);
    return next;
  });
  await queue.schedule(options.schedule, { kind: 'sweep' });
  await queue.add({ kind: 'sweep' }, { background: true });

  const address = server.address();
  return {
    port: typeof address === 'object' && address ? address.port : port,
    async stop(graceMs) {
      server.close();
      await queue.drain(graceMs);
      server.closeAllConnections();
    },
  };
}
